import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { EvidenceVerdictModel, LineEvidenceModel } from './evidence.model';
import { LinesService } from './lines/lines.service';
import { VerdictsService } from './verdicts.service';

@Resolver(() => SessionModel)
export class EvidenceResolver {
  constructor(
    private readonly lines: LinesService,
    private readonly verdicts: VerdictsService,
  ) {}

  @ResolveField(() => [LineEvidenceModel], {
    description: 'Which of its changed lines of code the tests notice, by file and line.',
  })
  lineEvidence(@Parent() session: SessionEntity): Promise<LineEvidenceModel[]> {
    return this.lines.describe(session);
  }

  @ResolveField(() => EvidenceVerdictModel, { description: 'All its evidence, in one line.' })
  evidenceVerdict(@Parent() session: SessionEntity): Promise<EvidenceVerdictModel> {
    return this.verdicts.of(session);
  }
}
