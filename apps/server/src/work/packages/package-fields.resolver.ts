import {
  deliverySummary,
  handoffOf,
  packagePacket,
  packageReport,
  packageSummary,
  packageValue,
  renderPackage,
  shortId,
} from '@countersign/core';
import { Args, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { ProjectModel } from '../../base/projects/project.model';
import { ProjectsService } from '../../base/projects/projects.service';
import { QuestionModel } from '../../base/questions/question.model';
import { SessionModel } from '../../base/sessions/session.model';
import { SessionsService } from '../../base/sessions/sessions.service';
import { PageArgs } from '../../platform/graphql/paging';
import { Json } from '../../platform/graphql/schema-kit';
import { JournalReader } from '../../platform/journal/journal-reader';
import { JournalEntryConnection } from '../../platform/journal/journal.model';
import { DeliveryModel } from '../../record/undo/delivery.model';
import { ChunkModel } from './chunk.model';
import { ChunksService } from './chunks.service';
import { DebtModel } from './debt/debt.model';
import { DebtService } from './debt/debt.service';
import { DefinitionsService } from './definitions.service';
import { OutcomesService } from './outcomes.service';
import { ProjectionsService } from './projections.service';
import { BundleFileModel, HandoffModel, WorkSummaryModel } from './report.model';
import type { WorkPackageEntity } from './work-package.entity';
import { PackageAmountsModel, WorkPackageModel } from './work-package.model';
import { packageAggregate, WorkPackagesService } from './work-packages.service';

@Resolver(() => WorkPackageModel)
export class PackageFieldsResolver {
  constructor(
    private readonly journal: JournalReader,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly debtService: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly chunksService: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly projections: ProjectionsService,
    private readonly outcomes: OutcomesService,
  ) {}

  @ResolveField(() => String, { description: 'The first eight characters of its id.' })
  shortId(@Parent() workPackage: WorkPackageEntity): string {
    return shortId(workPackage.id);
  }

  @ResolveField(() => String, { description: 'What it is called.' })
  title(@Parent() workPackage: WorkPackageEntity): string {
    return workPackage.settings.title;
  }

  @ResolveField(() => ProjectModel, { description: 'The project that it changes.' })
  project(@Parent() workPackage: WorkPackageEntity): Promise<ProjectModel> {
    return this.projects.get(workPackage.projectId);
  }

  @ResolveField(() => [ChunkModel], { description: 'Its chunks, in order.' })
  chunks(@Parent() workPackage: WorkPackageEntity): Promise<ChunkModel[]> {
    return this.chunksService.list(workPackage.id);
  }

  @ResolveField(() => ChunkModel, { description: 'One of its chunks.' })
  chunk(@Parent() workPackage: WorkPackageEntity, @Args('key') key: string): Promise<ChunkModel> {
    return this.chunksService.get(workPackage.id, key);
  }

  @ResolveField(() => String, { description: 'Its definition as YAML, to edit or to import again.' })
  async text(@Parent() workPackage: WorkPackageEntity): Promise<string> {
    return renderPackage(await this.definitions.of(workPackage));
  }

  @ResolveField(() => Json, { description: 'The same as JSON.' })
  async definition(@Parent() workPackage: WorkPackageEntity): Promise<unknown> {
    return packageValue(await this.definitions.of(workPackage));
  }

  @ResolveField(() => SessionModel, {
    nullable: true,
    description: 'The final review. Landing that session completes the package.',
  })
  async reviewSession(@Parent() workPackage: WorkPackageEntity): Promise<SessionModel | null> {
    return workPackage.reviewSessionId === null ? null : await this.sessions.get(workPackage.reviewSessionId);
  }

  @ResolveField(() => [QuestionModel], { description: 'What waits for a person now, the most urgent first.' })
  questions(@Parent() workPackage: WorkPackageEntity): Promise<QuestionModel[]> {
    return this.projections.openQuestions(workPackage);
  }

  @ResolveField(() => [DebtModel], { description: "Its own debt, and the project's that blocks it." })
  debt(@Parent() workPackage: WorkPackageEntity): Promise<DebtModel[]> {
    return this.debtService.concerning(workPackage);
  }

  @ResolveField(() => PackageAmountsModel, { description: 'What it has used of its budget.' })
  spent(@Parent() workPackage: WorkPackageEntity): Promise<PackageAmountsModel> {
    return this.packages.spent(workPackage);
  }

  @ResolveField(() => DeliveryModel, { description: 'Whether it is on its target branch now.' })
  async delivery(@Parent() workPackage: WorkPackageEntity): Promise<DeliveryModel> {
    const { delivery } = await this.outcomes.of(workPackage.id);
    return { ...delivery, summary: deliverySummary(delivery) };
  }

  @ResolveField(() => HandoffModel, { description: 'Where it stands, and what to do next.' })
  async handoff(@Parent() workPackage: WorkPackageEntity): Promise<HandoffModel> {
    return handoffOf(await this.projections.of(workPackage));
  }

  @ResolveField(() => WorkSummaryModel, { description: 'Its summary.' })
  async summary(@Parent() workPackage: WorkPackageEntity): Promise<WorkSummaryModel> {
    return packageSummary(await this.projections.of(workPackage));
  }

  @ResolveField(() => String, { description: 'Its report, in Markdown.' })
  async report(@Parent() workPackage: WorkPackageEntity): Promise<string> {
    return packageReport(await this.projections.of(workPackage));
  }

  @ResolveField(() => String, { description: 'All that is reported about it, as YAML.' })
  async packet(@Parent() workPackage: WorkPackageEntity): Promise<string> {
    return packagePacket(await this.projections.of(workPackage));
  }

  @ResolveField(() => [BundleFileModel], {
    description: 'Its report, packet, definition and chunk summaries, as files.',
  })
  bundle(@Parent() workPackage: WorkPackageEntity): Promise<BundleFileModel[]> {
    return this.projections.bundle(workPackage);
  }

  @ResolveField(() => JournalEntryConnection, { description: 'Its journal, newest first.' })
  timeline(
    @Parent() workPackage: WorkPackageEntity,
    @Args() page: PageArgs,
  ): Promise<JournalEntryConnection> {
    return this.journal.page(packageAggregate(workPackage.id), page);
  }
}
