import { setupKey, Store } from '@countersign/workspace';
import { isUnderWay } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere, In } from 'typeorm';
import { ProjectEntity } from '../../base/projects/project.entity';
import { preparationFor, type Rules } from '../../base/projects/rules.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Lock } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { SurroundingsService } from './surroundings.service';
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
  | 'rulesFolder'
  | 'fingerprint'
  | 'setupKey'
> &
  Partial<Pick<ValidationEntity, 'files' | 'variant'>>;

/** The part of an order that says how its checkout is prepared. */
export async function preparedBy(
  rules: Rules,
  { project, store, tree }: { project: ProjectEntity; store: Store; tree: string },
): Promise<Pick<ValidationOrder, 'tree' | 'rulesCommit' | 'rulesFolder' | 'setupKey'>> {
  const key = await setupKey(store, tree, preparationFor(project, rules));
  return { tree, rulesCommit: rules.commit, rulesFolder: rules.folder, setupKey: key };
}

/** Turns an order into a validation: one that is under way already, an earlier pass, or a new job. */
@Injectable()
export class ValidationQueue {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly surroundings: SurroundingsService,
  ) {}

  async add(lock: Lock, order: ValidationOrder, { force = false } = {}): Promise<ValidationEntity> {
    const isRepeatable = order.kind !== 'COMMAND' && order.kind !== 'SETUP';
    const own = isRepeatable ? await this.latestOfSession(order) : null;
    if (own && isUnderWay(own.status)) return own;
    const pass = isRepeatable && !force ? await this.standingPass(order) : null;
    if (pass && own?.status === 'PASSED') return own;

    const validation = lock.guard(await this.insert(order));
    if (pass && (await this.isKept(pass))) {
      const { exitCode, durationMs, droppedBytes, commitMessage, sandbox, surroundings } = pass;
      const result = {
        exitCode,
        durationMs,
        droppedBytes,
        commitMessage,
        sandbox,
        surroundings,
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
    return this.latestCounting(where);
  }

  /** A pass on the same tree with the same inputs, in any session, unless that has failed since. */
  private async standingPass({
    kind,
    projectId,
    tree,
    fingerprint,
    setupKey,
  }: ValidationOrder): Promise<ValidationEntity | null> {
    const status = In(['PASSED', 'FAILED', 'TIMED_OUT', 'STALE']);
    const latest = await this.latestCounting({ projectId, tree, fingerprint, setupKey, status });
    // A run on the base has left the held-out tests out.
    return latest?.status === 'PASSED' && (kind !== 'CHECK' || latest.kind === kind) ? latest : null;
  }

  /** Holds the run that a pass stems from until our transaction ends. False when its session is being deleted. */
  private async isKept({ id, reusedFromId }: ValidationEntity): Promise<boolean> {
    const held = await this.database.query(
      'SELECT 1 FROM validations WHERE id = $1 FOR KEY SHARE SKIP LOCKED',
      [reusedFromId ?? id],
    );
    return held.length > 0;
  }

  private async latestCounting(where: FindOptionsWhere<ValidationEntity>): Promise<ValidationEntity | null> {
    const all = await this.database.repository(ValidationEntity).find({ where, order: { position: 'ASC' } });
    return (await this.surroundings.counting(all)).at(-1) ?? null;
  }

  private insert(order: ValidationOrder): Promise<ValidationEntity> {
    const command = this.redaction.text(order.command);
    return insertRecord(this.database.repository(ValidationEntity), {
      ...order,
      command,
      sealedCommand: command === order.command ? null : this.redaction.seal(order.command),
      status: 'QUEUED',
      attempt: 0,
      machineFault: false,
      droppedBytes: 0,
    });
  }
}
