import { CountersignError, shortId, WAIVABLE_CODES } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { GateService } from '../gate/gate.service';
import { LandingsService } from '../landing/landings.service';
import type { ApproveSessionInput, ReviewSessionInput } from './approval.input';
import { LANDING_TOPIC, LandingQuestions } from './landing-questions';
import { ReviewsService } from './reviews.service';

/** What a person decides about a session, directly or by answering its landing question. */
@Injectable()
export class ApprovalsService implements OnModuleInit {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly answers: AnswersService,
    private readonly reviews: ReviewsService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly questions: LandingQuestions,
  ) {}

  onModuleInit(): void {
    this.answers.handle(LANDING_TOPIC, {
      refresh: async ({ ownerId }) => {
        await this.checkpoints.take(ownerId);
        await this.questions.sync(ownerId);
      },
      apply: (question) => this.applyAnswer(question),
    });
  }

  approve({ waive, ...input }: ApproveSessionInput): Promise<SessionEntity> {
    const codes = validWaivers(waive ?? [], input.reason);
    return this.decide(input, async (session, reason) => {
      await this.questions.markAnswered(session, 'approve', reason);
      await this.recordApproval(session, codes, reason);
      await this.questions.sync(session.id);
    });
  }

  requestChanges(input: ReviewSessionInput): Promise<SessionEntity> {
    return this.decide(input, async (session, reason) => {
      await this.reviews.record(session, 'CHANGES_REQUESTED', reason);
      await this.questions.sync(session.id, 'Changes were requested.');
    });
  }

  reject(input: ReviewSessionInput): Promise<SessionEntity> {
    return this.decide(input, async (session, reason) => {
      await this.questions.markAnswered(session, 'reject', reason);
      await this.recordRejection(session, reason);
    });
  }

  private async decide(
    { sessionId, tree, baseCommit, reason }: ReviewSessionInput,
    work: (session: SessionEntity, reason: string | null) => Promise<void>,
  ): Promise<SessionEntity> {
    await this.checkpoints.take(sessionId);
    return this.sessions.withLock(sessionId, async (session) => {
      requireOpen(session);
      if (session.tree !== tree || session.baseCommit !== (baseCommit ?? session.baseCommit)) {
        const message = `Session ${shortId(session.id)} has changed since you saw it. Look at its present diff, then decide again.`;
        throw new CountersignError('STALE', message);
      }
      await work(session, this.redaction.optionalText(reason));
      return this.sessions.get(session.id);
    });
  }

  private async applyAnswer({ ownerId, answer, comment, needsComment }: QuestionEntity): Promise<void> {
    const session = await this.sessions.get(ownerId);
    if (answer === 'reject') {
      await this.recordRejection(session, comment);
      return;
    }
    // The question listed every blocker that its approval waives.
    await this.recordApproval(session, needsComment.length > 0 ? WAIVABLE_CODES : [], comment);
    await this.landings.enqueue(session);
  }

  /** A waiver covers the blockers that stand now, and none that turns up later. */
  private async recordApproval(
    session: SessionEntity,
    codes: readonly string[],
    reason: string | null,
  ): Promise<void> {
    const { gate, evidence } = await this.gate.evaluate(session);
    const waivers = [...gate.waived, ...gate.blockers.filter((blocker) => codes.includes(blocker.code))];
    const why = reason ?? (gate.waived.length > 0 ? (evidence.review?.reason ?? null) : null);
    await this.reviews.record(
      session,
      'APPROVED',
      why,
      waivers.map(({ code, subject }) => ({ code, subject })),
    );
  }

  private async recordRejection(session: SessionEntity, reason: string | null): Promise<void> {
    await this.reviews.record(session, 'REJECTED', reason);
    await this.sessions.moveTo(session, 'CANCELLED', 'Ended the session, as its changes were rejected.');
  }
}

function validWaivers(typed: readonly string[], reason: string | null | undefined): string[] {
  const codes = typed.map((code) => code.trim().toUpperCase());
  const refused = codes.find((code) => !WAIVABLE_CODES.includes(code));
  if (refused !== undefined) {
    const message = `${refused} cannot be waived; resolve it instead. Only these can: ${WAIVABLE_CODES.join(', ')}.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  if (codes.length > 0 && !reason?.trim()) {
    throw new CountersignError('BAD_INPUT', 'A waiver needs a reason, which stays on record. Give one.');
  }
  return codes;
}
