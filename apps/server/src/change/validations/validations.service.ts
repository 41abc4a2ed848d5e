import {
  formatDuration,
  hasEnded,
  isUnderWay,
  statusInWords,
  titleOf,
  transition,
  VALIDATION_TRANSITIONS,
  type BaselineVariant,
  type ValidationKind,
  type ValidationStatus,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { recordsOf } from '../../base/sessions/session-records';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { eventOf } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { SurroundingsService } from './surroundings.service';
import { ValidationEntity } from './validation.entity';

const SHOWN_BY_DEFAULT: readonly ValidationKind[] = ['CHECK', 'HOOKS', 'COMMAND'];
const VARIANT_LABELS: Record<BaselineVariant, string> = {
  OLD_TESTS: "With the base's tests",
  CONTROL: 'As a control that should fail',
  BASE_CONTROL: 'As a control on the base that should fail',
};

export function labelOf({ kind, variant, check, command }: ValidationEntity): string {
  if (variant) return `${VARIANT_LABELS[variant]}, the check ${check ?? ''}`;
  const labels: Record<ValidationKind, string> = {
    CHECK: `The check ${check ?? ''}`,
    HOOKS: 'The commit hooks',
    COMMAND: `The command “${titleOf(command)}”`,
    BASELINE: `Without the change, the check ${check ?? ''}`,
    PROOF: `With only the change's tests, the check ${check ?? ''}`,
    SETUP: 'Setup',
  };
  return labels[kind];
}

/** The validation that speaks for a tree: the latest, though one that was called off displaces no result. */
export function deciding(
  all: readonly ValidationEntity[],
  tree: string,
  fingerprint: string,
  check: string,
): ValidationEntity | null {
  const matching = all.filter(
    (one) => one.tree === tree && one.fingerprint === fingerprint && one.check === check,
  );
  return matching.findLast((one) => one.status !== 'CANCELLED') ?? matching.at(-1) ?? null;
}

/** Reads validations and changes their status. */
@Injectable()
export class ValidationsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly sessions: SessionsService,
    private readonly surroundings: SurroundingsService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(SESSION_ENDED, async (lock) => {
      for (const validation of await recordsOf(this.database, ValidationEntity, lock.id)) {
        if (isUnderWay(validation.status)) await this.moveTo(lock.guard(validation), 'CANCELLED');
      }
    });
  }

  find(id: string): Promise<ValidationEntity | null> {
    return findByPrefix(this.database.repository(ValidationEntity), id);
  }

  async get(id: string): Promise<ValidationEntity> {
    return (await this.find(id)) ?? notFound('validation', id, 'List them with `countersign session show`.');
  }

  async list(
    sessionId: string,
    kinds: readonly ValidationKind[] = SHOWN_BY_DEFAULT,
  ): Promise<ValidationEntity[]> {
    const all = await recordsOf(this.database, ValidationEntity, sessionId);
    return all.filter(({ kind }) => kinds.includes(kind));
  }

  /** Without the results whose surroundings have changed. Those of a session that has ended stand. */
  async counting(
    { id, status }: Pick<SessionEntity, 'id' | 'status'>,
    kinds: readonly ValidationKind[],
  ): Promise<ValidationEntity[]> {
    const all = await this.list(id, kinds);
    return hasEnded(status) ? all : this.surroundings.counting(all);
  }

  /** The last result of each check and of the hooks on a session's present tree. */
  async latestOn({ id, tree }: { id: string; tree: string }): Promise<ValidationEntity[]> {
    const onTree = (await this.list(id, ['CHECK', 'HOOKS'])).filter(
      (one) => one.tree === tree && one.status !== 'CANCELLED',
    );
    return [...new Map(onTree.map((one) => [one.check, one])).values()];
  }

  async latestSetup(sessionId: string): Promise<ValidationEntity | null> {
    return (await this.list(sessionId, ['SETUP'])).at(-1) ?? null;
  }

  /** Resolves with the validation once it has ended. */
  finished({ id, sessionId }: ValidationEntity, signal: AbortSignal): Promise<ValidationEntity> {
    const read = async (): Promise<ValidationEntity | null> => {
      const validation = await this.get(id);
      return isUnderWay(validation.status) ? null : validation;
    };
    return this.invalidations.until({ kind: 'session', id: sessionId }, read, signal);
  }

  /** Its worker sees the new status and stops the command. One that has ended stays as it is. */
  cancel(id: string): Promise<ValidationEntity> {
    return this.withLock(id, async (validation) =>
      isUnderWay(validation.status) ? this.moveTo(validation, 'CANCELLED') : validation,
    );
  }

  async withLock<T>(id: string, work: (validation: Locked<ValidationEntity>) => Promise<T>): Promise<T> {
    const { sessionId } = await this.get(id);
    return this.sessions.withLock(sessionId, async ({ lock }) => work(lock.guard(await this.get(id))));
  }

  /** The only way to another status. */
  async moveTo(
    validation: Locked<ValidationEntity>,
    to: ValidationStatus,
    changes: Partial<ValidationEntity> = {},
  ): Promise<ValidationEntity> {
    const status = transition(VALIDATION_TRANSITIONS, 'The validation', validation.status, to);
    const ending = isUnderWay(status) ? {} : { finishedAt: new Date(), sealedCommand: null };
    await updateRecord(this.database.repository(ValidationEntity), validation, {
      ...changes,
      ...ending,
      status,
    });
    const { id: validationId, kind, check, tree, exitCode, sandbox } = validation;
    await this.sessions.record(validation.sessionId, {
      type:
        status === 'QUEUED' || status === 'RUNNING' ? eventOf('validation', status) : 'validation.finished',
      summary: `${labelOf(validation)} ${outcomeOf(validation)}.`,
      data: { validationId, kind, check, tree, status, exitCode, sandbox },
    });
    return validation;
  }
}

function outcomeOf({ status, durationMs, reusedFromId }: ValidationEntity): string {
  if (reusedFromId !== null) return 'passed on this tree before';
  const phrases: Partial<Record<ValidationStatus, string>> = {
    QUEUED: 'will run again after an interruption',
    RUNNING: 'started',
    CANCELLED: 'got cancelled',
    STALE: 'changed files',
    ERROR: 'could not run',
  };
  return phrases[status] ?? `${statusInWords(status)} after ${formatDuration(durationMs ?? 0)}`;
}
