import { isUnderWay } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Redaction } from '../../platform/redaction';
import { ValidationEntity } from './validation.entity';
import { labelOf, ValidationsService } from './validations.service';

export const VALIDATION_QUEUE: Queue<{ validationId: string; projectId: string }> = {
  name: 'validation',
  pausable: true,
};

export type ValidationOrder = Pick<
  ValidationEntity,
  | 'sessionId'
  | 'projectId'
  | 'kind'
  | 'check'
  | 'command'
  | 'timeoutMs'
  | 'commit'
  | 'tree'
  | 'baseCommit'
  | 'rulesCommit'
  | 'fingerprint'
  | 'setupKey'
> & { files?: string[] | null };

/** Turns an order into a validation: one that is under way already, an earlier pass, or a new job. */
@Injectable()
export class ValidationQueue {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
  ) {}

  /** Call it under the session's lock. */
  async add(order: ValidationOrder, { force = false } = {}): Promise<ValidationEntity> {
    const isRepeatable = order.kind !== 'COMMAND' && order.kind !== 'SETUP';
    const own = isRepeatable ? await this.latestOfSession(order) : null;
    if (own && isUnderWay(own.status)) return own;
    const pass = isRepeatable && !force ? await this.standingPass(order) : null;
    if (pass && own?.status === 'PASSED') return own;

    const validation = await this.insert(order);
    if (pass) {
      const { exitCode, durationMs, droppedBytes, commitMessage, sandbox } = pass;
      const result = {
        exitCode,
        durationMs,
        droppedBytes,
        commitMessage,
        sandbox,
        reusedFromId: pass.reusedFromId ?? pass.id,
      };
      return this.validations.moveTo(validation, 'PASSED', result);
    }
    await this.jobs.enqueue(VALIDATION_QUEUE, { validationId: validation.id, projectId: order.projectId });
    await this.sessions.record(order.sessionId, {
      type: 'validation.queued',
      summary: `${labelOf(validation)} joined the queue.`,
      data: { validationId: validation.id, command: validation.command, tree: order.tree },
    });
    return validation;
  }

  private latestOfSession({
    sessionId,
    kind,
    check,
    tree,
    fingerprint,
    setupKey,
  }: ValidationOrder): Promise<ValidationEntity | null> {
    const where = { sessionId, kind, check: check ?? '', tree, fingerprint, setupKey };
    return this.database.repository(ValidationEntity).findOne({ where, order: { position: 'DESC' } });
  }

  /** A pass on the same tree with the same inputs, in any session, unless that has failed since. */
  private async standingPass({
    projectId,
    tree,
    fingerprint,
    setupKey,
  }: ValidationOrder): Promise<ValidationEntity | null> {
    const latest = await this.database.repository(ValidationEntity).findOne({
      where: {
        projectId,
        tree,
        fingerprint,
        setupKey,
        status: In(['PASSED', 'FAILED', 'TIMED_OUT', 'STALE']),
      },
      order: { position: 'DESC' },
    });
    return latest?.status === 'PASSED' ? latest : null;
  }

  private insert(order: ValidationOrder): Promise<ValidationEntity> {
    const command = this.redaction.text(order.command);
    return insertRecord(this.database.repository(ValidationEntity), {
      ...order,
      command,
      sealedCommand: command === order.command ? null : this.redaction.seal(order.command),
      status: 'QUEUED',
      attempt: 0,
      droppedBytes: 0,
    });
  }
}
