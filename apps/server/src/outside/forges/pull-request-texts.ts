import { firstLineOf, pullRequestBody, truncate } from '@countersign/core';
import type { PullText } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { VerdictsService } from '../../change/evidence/verdicts.service';
import { GateService } from '../../change/gate/gate.service';
import { Redaction } from '../../platform/redaction';
import { ProvenanceService } from '../../record/provenance/provenance.service';
import { IssuesService } from './issues.service';
import { PullRequestsService, type Visit } from './pull-requests.service';

const LONGEST_TITLE = 200;

/** Opens a pull request, or brings its title and body up to date. The body is the evidence. */
@Injectable()
export class PullRequestTexts {
  constructor(
    private readonly redaction: Redaction,
    private readonly gate: GateService,
    private readonly summaries: VerdictsService,
    private readonly provenance: ProvenanceService,
    private readonly issues: IssuesService,
    private readonly pullRequests: PullRequestsService,
  ) {}

  async publish(visit: Visit, session: SessionEntity): Promise<void> {
    const { row, base, source, target } = visit;
    const text = this.redaction.json(await this.textOf(session));
    if (visit.pull) {
      await base.pulls.edit(visit.pull.number, text);
      visit.pull = await base.pulls.get(visit.pull.number);
    } else {
      visit.pull = await base.pulls.open(source, target, text);
      await this.pullRequests.recordOpened(row, visit.pull);
    }
  }

  private async textOf(session: SessionEntity): Promise<PullText> {
    const standing = await this.gate.evaluate(session);
    const { gate, evidence, assessment, commitMessage } = standing;
    const { verdicts, agents, approver, waivers } = await this.provenance.of(session);
    const body = pullRequestBody({
      sessionId: session.id,
      tree: session.tree,
      diff: assessment.diff,
      checks: evidence.checks,
      flags: evidence.flags,
      summary: (await this.summaries.of(session, standing)).text,
      verdicts,
      agents,
      approver,
      waivers,
      blockers: session.status === 'OPEN' ? gate.blockers.map(({ code }) => code) : [],
      issue: await this.issues.numberFor(session),
    });
    return { title: truncate(firstLineOf(commitMessage), LONGEST_TITLE), body };
  }
}
