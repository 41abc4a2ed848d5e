import {
  blockerCodes,
  blockersPrompt,
  conflictPrompt,
  CountersignError,
  describeResult,
  failedChecksPrompt,
  isUnderWay,
  missingTestsPrompt,
  shortId,
  type Blocker,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { TurnEntity } from '../../agents/conversations/conversation.entity';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { LinesService } from '../../change/evidence/lines/lines.service';
import { GateService, type Standing } from '../../change/gate/gate.service';
import { CheckFeedbackService } from '../runs/check-feedback.service';
import { ChangeRequestsService } from './change-requests.service';
import type { HandOverInput } from './follow-up.model';
import { FollowUpsService } from './follow-ups.service';

const CODES: string[] = blockerCodes(({ agentCanFix }) => agentCanFix);

/** Turns a blocker into the agent's next prompt. */
@Injectable()
export class HandOversService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly gate: GateService,
    private readonly lines: LinesService,
    private readonly checkFeedback: CheckFeedbackService,
    private readonly changeRequests: ChangeRequestsService,
    private readonly followUps: FollowUpsService,
  ) {}

  handOver({ sessionId, blocker }: HandOverInput): Promise<TurnEntity> {
    if (!CODES.includes(blocker)) {
      const message = `An agent cannot be handed ${blocker}. Choose from ${CODES.join(', ')}, or send it a message.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    return this.sessions.withLock(sessionId, async (session) => {
      requireOpen(session);
      const standing = await this.gate.evaluate(session);
      const found = standing.gate.blockers.filter(({ code }) => code === blocker);
      if (found.length === 0) {
        const message = `Session ${shortId(session.id)} has no ${blocker} blocker now. Look at its gate again.`;
        throw new CountersignError('STALE', message);
      }
      return this.followUps.send(session, await this.promptFor(found, session, standing));
    });
  }

  askForMissingTests(sessionId: string): Promise<TurnEntity> {
    return this.sessions.withLock(sessionId, async (session) => {
      requireOpen(session);
      const lines = await this.lines.describe(session);
      if (!lines.some(({ status }) => status === 'UNNOTICED')) {
        const message = `No changed line of session ${shortId(session.id)} is known to be unnoticed now. Look at its diff again.`;
        throw new CountersignError('STALE', message);
      }
      return this.followUps.send(session, missingTestsPrompt(lines));
    });
  }

  private async promptFor(found: Blocker[], session: SessionEntity, { checks }: Standing): Promise<string> {
    const code = found[0]?.code;
    if (code === 'CONFLICT') return conflictPrompt(session.targetBranch, session.conflicts);
    if (code === 'CHANGES_REQUESTED') return this.changeRequests.prompt(session);
    // One turn hears of every failure, whichever of them was chosen.
    const failures = checks.flatMap(({ name, validation }) =>
      validation && validation.status !== 'PASSED' && !isUnderWay(validation.status)
        ? [this.checkFeedback.resultOf(name, validation)]
        : [],
    );
    if (failures.length === 0 || found[0]?.stage !== 'CHECKS') return blockersPrompt(found);
    return failedChecksPrompt((await Promise.all(failures)).map(describeResult).join('\n\n'));
  }
}
