import {
  approvedVersion,
  latestVersion,
  renderDraft,
  requirementTitle,
  shortId,
  type RequirementStatus,
} from '@countersign/core';
import { Args, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { ProjectModel } from '../../base/projects/project.model';
import { ProjectsService } from '../../base/projects/projects.service';
import { QuestionModel } from '../../base/questions/question.model';
import { PageArgs } from '../../platform/graphql/paging';
import { JournalReader } from '../../platform/journal/journal-reader';
import { JournalEntryConnection } from '../../platform/journal/journal.model';
import { PlannedWork } from './planned-work.service';
import { requirementAggregate, type RequirementEntity } from './requirement.entity';
import {
  RequirementGuidanceModel,
  RequirementImpactModel,
  RequirementModel,
  RequirementPlanModel,
  RequirementStandingModel,
  RequirementStatusEnum,
  RequirementVersionModel,
} from './requirement.model';
import { RequirementsService } from './requirements.service';

@Resolver(() => RequirementModel)
export class RequirementFieldsResolver {
  constructor(
    private readonly journal: JournalReader,
    private readonly projects: ProjectsService,
    private readonly requirements: RequirementsService,
    private readonly work: PlannedWork,
  ) {}

  @ResolveField(() => String, { description: 'The first eight characters of its id.' })
  shortId(@Parent() { id }: RequirementEntity): string {
    return shortId(id);
  }

  @ResolveField(() => String, { description: "The latest version's title, or the first line of the idea." })
  title(@Parent() { state }: RequirementEntity): string {
    return requirementTitle(state);
  }

  @ResolveField(() => ProjectModel, { description: 'The project that it is for.' })
  project(@Parent() { projectId }: RequirementEntity): Promise<ProjectModel> {
    return this.projects.get(projectId);
  }

  @ResolveField(() => RequirementStatusEnum, { description: 'Where it stands.' })
  status(@Parent() { state }: RequirementEntity): RequirementStatus {
    return state.status;
  }

  @ResolveField(() => RequirementStandingModel, { description: 'The same in words, with the next command.' })
  standing(@Parent() requirement: RequirementEntity): Promise<RequirementStandingModel> {
    return this.requirements.standing(requirement);
  }

  @ResolveField(() => String, { description: 'The idea or the document that it started from.' })
  source(@Parent() { state }: RequirementEntity): string {
    return state.source;
  }

  @ResolveField(() => [RequirementVersionModel], { description: 'Its versions, oldest first.' })
  versions(@Parent() { state }: RequirementEntity): RequirementVersionModel[] {
    return state.versions;
  }

  @ResolveField(() => RequirementVersionModel, {
    nullable: true,
    description: 'Null until there is a draft.',
  })
  latest(@Parent() { state }: RequirementEntity): RequirementVersionModel | null {
    return latestVersion(state);
  }

  @ResolveField(() => RequirementVersionModel, { nullable: true, description: 'The last approved version.' })
  approved(@Parent() { state }: RequirementEntity): RequirementVersionModel | null {
    return approvedVersion(state);
  }

  @ResolveField(() => String, { nullable: true, description: 'The latest version as YAML, to edit.' })
  text(@Parent() { state }: RequirementEntity): string | null {
    const latest = latestVersion(state);
    return latest && renderDraft(latest.draft);
  }

  @ResolveField(() => [RequirementGuidanceModel], {
    description: "A person's answers and requests, oldest first.",
  })
  guidance(@Parent() { state }: RequirementEntity): RequirementGuidanceModel[] {
    return state.guidance;
  }

  @ResolveField(() => [String], { description: 'What review wants mended in the draft or the plan now.' })
  findings(@Parent() { state }: RequirementEntity): string[] {
    return state.findings;
  }

  @ResolveField(() => [QuestionModel], { description: 'What waits for a person now, oldest first.' })
  questions(@Parent() requirement: RequirementEntity): Promise<QuestionModel[]> {
    return this.requirements.openQuestions(requirement);
  }

  @ResolveField(() => [RequirementPlanModel], { description: 'Its packages, oldest first.' })
  plans(@Parent() requirement: RequirementEntity): Promise<RequirementPlanModel[]> {
    return this.work.all(requirement);
  }

  @ResolveField(() => RequirementImpactModel, {
    nullable: true,
    description: 'What an amendment affects. Null unless the latest version is newer than its package.',
  })
  impact(@Parent() requirement: RequirementEntity): Promise<RequirementImpactModel | null> {
    return this.work.impact(requirement);
  }

  @ResolveField(() => JournalEntryConnection, { description: 'Its journal, newest first.' })
  timeline(@Parent() { id }: RequirementEntity, @Args() page: PageArgs): Promise<JournalEntryConnection> {
    return this.journal.page(requirementAggregate(id), page);
  }
}
