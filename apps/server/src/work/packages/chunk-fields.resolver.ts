import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { QuestionModel } from '../../base/questions/question.model';
import { SessionModel } from '../../base/sessions/session.model';
import { ChunkModel, ChunkOutcomeModel } from './chunk.model';
import { ChunksService } from './chunks.service';
import { ChunkEvidenceModel, QaVerdictModel } from './evidence.model';
import { OutcomesService } from './outcomes.service';
import { ProjectionsService } from './projections.service';
import { WorkSummaryModel } from './report.model';
import type { ChunkEntity } from './work-package.entity';

@Resolver(() => ChunkModel)
export class ChunkFieldsResolver {
  constructor(
    private readonly chunks: ChunksService,
    private readonly projections: ProjectionsService,
    private readonly outcomes: OutcomesService,
  ) {}

  @ResolveField(() => String, { description: 'Its name within the package.' })
  key(@Parent() chunk: ChunkEntity): string {
    return chunk.definition.key;
  }

  @ResolveField(() => SessionModel, {
    nullable: true,
    description: 'Where it is worked on. Null until it starts.',
  })
  session(@Parent() chunk: ChunkEntity): Promise<SessionModel | null> {
    return this.chunks.sessionOf(chunk);
  }

  @ResolveField(() => QuestionModel, {
    nullable: true,
    description: 'Set while it is blocked. Any text that is no option guides the Developer.',
  })
  question(@Parent() chunk: ChunkEntity): Promise<QuestionModel | null> {
    return this.chunks.questionOf(chunk);
  }

  @ResolveField(() => [ChunkEvidenceModel], {
    description: 'Its attempts, verdicts, handoffs and decisions, oldest first.',
  })
  evidence(@Parent() chunk: ChunkEntity): Promise<ChunkEvidenceModel[]> {
    return this.chunks.evidence(chunk);
  }

  @ResolveField(() => QaVerdictModel, {
    nullable: true,
    description: 'The verdict that covers its present changes.',
  })
  async verdict(@Parent() chunk: ChunkEntity): Promise<QaVerdictModel | null> {
    return (await this.projections.ofChunk(chunk)).verdict;
  }

  @ResolveField(() => WorkSummaryModel, { description: 'Its summary.' })
  summary(@Parent() chunk: ChunkEntity): Promise<WorkSummaryModel> {
    return this.projections.summaryOf(chunk);
  }

  @ResolveField(() => ChunkOutcomeModel, { description: 'Whether its work is on the branch now.' })
  async outcome(@Parent() chunk: ChunkEntity): Promise<ChunkOutcomeModel> {
    return (await this.outcomes.of(chunk.workPackageId)).outcomeOf(chunk);
  }
}
