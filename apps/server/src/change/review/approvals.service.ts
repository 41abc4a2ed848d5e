import {
  blockerCodes,
  CountersignError,
  isAnotherPerson,
  isSameContent,
  shortId,
  whoMustApprove,
  type Blocker,
  type Evidence,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import { QuestionEntity } from '../../base/questions/question.entity';
import { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { GateService } from '../gate/gate.service';
import { LandingsService } from '../landing/landings.service';
import { ApproveSessionInput, ReviewSessionInput } from './approval.input';
import { CommentsService } from './comments.service';
import { aboutLanding, LandingQuestions } from './landing-questions';
import { ReviewsService } from './reviews.service';

export interface Approval {
  reason: string | null;
  /** Picks the blockers to accept, among those that stand now and can be waived. */
  waives?: (blocker: Blocker) => boolean;
}

type Decide = (session: Locked<SessionEntity>, reason: string | null) => Promise<void>;

/** What is decided about a session: directly, by answering a question, or by its work package. */
@Injectable()
export class ApprovalsService implements OnModuleInit {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly answers: AnswersService,
    private readonly reviews: ReviewsService,
    private readonly comments: CommentsService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly questions: LandingQuestions,
  ) {}

  onModuleInit(): void {
    this.answers.handle('landing', {
      refresh: async ({ ownerId }) => {
        await this.checkpoints.take(ownerId);
        await this.questions.sync(ownerId);
      },
      apply: async (question) => {
        const session = question.lock.guard(await this.sessions.get(question.ownerId));
        if (question.answer === 'reject') await this.end(session, question.comment);
        else await this.approveAndLand(session, question);
      },
    });
  }

  /** Every approval and waiver is made here. A waiver covers a blocker that stands now, and none that turns up later. */
  async approve(session: Locked<SessionEntity>, { reason, waives = () => false }: Approval): Promise<void> {
    const { gate, evidence } = await this.gate.evaluate(session);
    requireMayApprove(evidence);
    const accepted = [
      ...gate.waived,
      ...gate.blockers.filter((blocker) => blocker.waivable && waives(blocker)),
    ];
    await this.reviews.record(session, {
      decision: 'APPROVED',
      reason: reason ?? (gate.waived.length > 0 ? (evidence.review?.reason ?? null) : null),
      waivers: accepted.map(({ code, subject }) => ({ code, subject })),
    });
  }

  /** For a question that `aboutLanding` described, and that so has listed every blocker that this waives. */
  async approveAndLand(session: Locked<SessionEntity>, { subject, comment }: QuestionEntity): Promise<void> {
    if (aboutLanding(session, await this.gate.evaluate(session)).subject !== subject)
      changedSinceShown(session);
    await this.approve(session, { reason: comment, waives: () => true });
    await this.landings.enqueue(session);
  }

  approveAsShown({ waive, shownBlockers, ...input }: ApproveSessionInput): Promise<SessionEntity> {
    const codes = validWaivers(waive ?? [], input.reason);
    return this.onWhatWasShown(input, async (session, reason) => {
      // A run of the checks can raise a flag on a tree that has not changed.
      if (shownBlockers) {
        const shown = new Set(shownBlockers);
        const blockers = await this.gate.blockers(session);
        if (blockers.some(({ code, message }) => codes.includes(code) && !shown.has(message)))
          changedSinceShown(session);
      }
      await this.questions.markAnswered(session, 'approve', reason);
      await this.approve(session, { reason, waives: ({ code }) => codes.includes(code) });
      await this.questions.sync(session.id);
    });
  }

  /** `passOn` takes the request to whoever does the work, in the same transaction. */
  requestChanges(
    input: ReviewSessionInput,
    passOn: (session: Locked<SessionEntity>) => Promise<void>,
  ): Promise<SessionEntity> {
    return this.onWhatWasShown(input, async (session, reason) => {
      const review = await this.reviews.record(session, {
        decision: 'CHANGES_REQUESTED',
        reason,
        waivers: [],
      });
      await this.comments.collect(session, review.id);
      await this.questions.sync(session.id, 'Changes were requested.');
      await passOn(session);
    });
  }

  reject(input: ReviewSessionInput): Promise<SessionEntity> {
    return this.onWhatWasShown(input, async (session, reason) => {
      await this.questions.markAnswered(session, 'reject', reason);
      await this.end(session, reason);
    });
  }

  private async onWhatWasShown(input: ReviewSessionInput, decide: Decide): Promise<SessionEntity> {
    await this.checkpoints.take(input.sessionId);
    return this.sessions.withLock(input.sessionId, async (session) => {
      requireOpen(session);
      const shown = {
        tree: input.tree,
        targetBranch: input.targetBranch ?? session.targetBranch,
        baseCommit: input.baseCommit ?? session.baseCommit,
        commitMessage: input.commitMessage ?? session.commitMessage,
      };
      if (!isSameContent(shown, session)) changedSinceShown(session);
      await decide(session, this.redaction.optionalText(input.reason));
      return this.sessions.get(session.id);
    });
  }

  private async end(session: Locked<SessionEntity>, reason: string | null): Promise<void> {
    await this.reviews.record(session, { decision: 'REJECTED', reason, waivers: [] });
    await this.sessions.moveTo(session, 'CANCELLED', 'Ended the session, as its changes were rejected.');
  }
}

function changedSinceShown({ id }: SessionEntity): never {
  const message = `Session ${shortId(id)} has changed since you saw it. Look at its present diff and commit message, then decide again.`;
  throw new CountersignError('STALE', message);
}

function requireMayApprove({ requesters }: Evidence): void {
  const { personId = null } = currentActor();
  if (!requesters || isAnotherPerson(personId, requesters)) return;
  const nextStep =
    personId === null
      ? 'Sign in with yours; in Telegram, pair again with a code that you made while signed in.'
      : 'Ask another approver to review it.';
  throw new CountersignError('FORBIDDEN', `${whoMustApprove(requesters)} ${nextStep}`);
}

function validWaivers(typed: readonly string[], reason: string | null | undefined): string[] {
  const codes = typed.map((code) => code.trim().toUpperCase());
  const waivable: string[] = blockerCodes((kind) => kind.waivable);
  const refused = codes.find((code) => !waivable.includes(code));
  if (refused !== undefined) {
    const message = `${refused} cannot be waived; resolve it instead. Only these can: ${waivable.join(', ')}.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  if (codes.length > 0 && !reason?.trim()) {
    throw new CountersignError('BAD_INPUT', 'A waiver needs a reason, which stays on record. Give one.');
  }
  return codes;
}
