import { CountersignError, messageOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { rethrowOutage } from '../../platform/database/outage';
import { Jobs } from '../../platform/jobs/jobs';
import type { Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { Leases } from '../../platform/team/leases';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService, scopeOf } from './conversations.service';
import { TranscriptsService } from './transcripts.service';
import { TURN_QUEUE, TurnRecords } from './turn-records';
import { type TurnResult, TurnRunner } from './turn-runner';

@Injectable()
export class TurnJob implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly invalidations: Invalidations,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly conversations: ConversationsService,
    private readonly transcripts: TranscriptsService,
    private readonly records: TurnRecords,
    private readonly runner: TurnRunner,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    const { turns: workers, turnsPerProject: perProject } = this.config.settings.concurrency;
    this.jobs.handle(TURN_QUEUE, { workers, perProject }, async ({ turnId, job }, stopping) => {
      const claimed = await this.claim(turnId, job);
      if (!claimed) return;
      await this.run(claimed, stopping);
    });
  }

  private async run(claimed: TurnEntity, stopping: AbortSignal): Promise<void> {
    const scope = scopeOf(await this.conversations.get(claimed.conversationId));
    const [result, known] = await this.secrets.within(
      scope,
      async () => [await this.execute(claimed, stopping), this.redaction.redactor] as const,
    );
    // Anew, since the agent may have quoted what the turn has written into an encrypted file.
    await this.secrets.within(scope, async () => {
      const { redactor } = this.redaction;
      if (redactor !== known) await this.transcripts.redactAgain(claimed, redactor);
      // Failing the job leaves the turn to the next worker.
      if (result.outcome === 'cancelled') stopping.throwIfAborted();
      await this.records.withLock(claimed.id, async (turn) => {
        if (turn.status === 'RUNNING' && turn.attempt === claimed.attempt) await this.settle(turn, result);
      });
    });
  }

  private claim(id: string, job: number): Promise<TurnEntity | null> {
    return this.records.withLock(id, async (turn) => {
      if (turn.endedAt || turn.job !== job) return null;
      if (turn.status === 'WAITING' && turn.waitingFor !== 'TIME') return null;
      if (turn.status !== 'QUEUED') await this.records.moveTo(turn, 'QUEUED');
      const startedAt = turn.startedAt ?? new Date();
      return this.records.moveTo(turn, 'RUNNING', { attempt: turn.attempt + 1, woken: false, startedAt });
    });
  }

  private async execute(turn: TurnEntity, stopping: AbortSignal): Promise<TurnResult> {
    const over = new AbortController();
    const signal = AbortSignal.any([stopping, over.signal]);
    const taken = async (): Promise<true | null> => {
      const { status, attempt } = await this.records.get(turn.id);
      return status !== 'RUNNING' || attempt !== turn.attempt || null;
    };
    // If a cancellation cannot be watched, the agent goes on.
    this.invalidations.until({ kind: 'conversation', id: turn.conversationId }, taken, signal).then(
      () => over.abort(),
      () => undefined,
    );
    try {
      // A cancelled agent may still be stopping, in the folder that the next turn will use.
      return await this.leases.run(
        `conversation ${turn.conversationId}`,
        () => this.runner.run(turn, signal),
        signal,
      );
    } catch (error) {
      rethrowOutage(error);
      return signal.aborted ? { outcome: 'cancelled' } : this.failureOf(error);
    } finally {
      over.abort();
    }
  }

  private failureOf(error: unknown): TurnResult {
    const message = messageOf(error);
    if (error instanceof CountersignError)
      return { outcome: 'failed', kind: 'UNAVAILABLE', message, nextAction: 'Then try again.' };
    this.log.error('A turn failed', error);
    return {
      outcome: 'failed',
      kind: 'CRASHED',
      message,
      nextAction: `Try again. Details: ${this.log.file}`,
    };
  }

  private async settle(turn: Locked<TurnEntity>, result: TurnResult): Promise<void> {
    if (result.outcome === 'replied') {
      if (turn.steering.length > 0)
        await this.transcripts.add(turn, 'NOTICE', 'The agent replied before it could read your message.');
      await this.records.moveTo(turn, 'SUCCEEDED', { reply: this.redaction.text(result.reply) });
    } else if (result.outcome === 'failed') {
      const { kind, message, nextAction } = result;
      await this.records.moveTo(turn, 'FAILED', {
        failure: this.redaction.json({ kind, message, nextAction }),
      });
    } else if (result.outcome === 'cancelled') {
      await this.records.moveTo(turn, 'CANCELLED');
    } else if (result.outcome === 'waiting' && result.until) {
      await this.records.moveTo(turn, 'WAITING', { waitingFor: 'TIME', waitingUntil: result.until });
      await this.records.enqueue(turn, result.until);
    } else if (turn.woken) {
      await this.records.enqueue(await this.records.moveTo(turn, 'QUEUED'));
    } else {
      await this.records.moveTo(turn, 'WAITING', {
        waitingFor: result.outcome === 'paused' ? 'RESUME' : 'ANSWER',
      });
    }
  }
}
