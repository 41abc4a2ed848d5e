import { CountersignError, hasEnded, listOf, nearest } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { requireReadable, type Rules } from '../../base/projects/rules.service';
import type { SessionChange, SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { digest } from '../../platform/digest';
import { requireBetween, requireText } from '../../platform/input';
import { LONGEST_JOB_MS } from '../../platform/jobs/jobs';
import type { CheckpointEntity } from '../checkpoints/checkpoint.entity';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { mergesUpstream } from '../checkpoints/targets.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import {
  asRequired,
  AssessmentsService,
  copiesOf,
  type Assessment,
  type RequiredCheck,
} from '../gate/assessments.service';
import { DEFAULT_TIMEOUT_MS, SetupService } from './setup.service';
import { preparedBy, ValidationQueue, type ValidationOrder } from './validation-queue';
import type { ValidationEntity } from './validation.entity';
import type { RunValidationInput } from './validation.model';
import { labelOf, ValidationsService } from './validations.service';

type Wanted = Pick<ValidationOrder, 'kind' | 'check' | 'command' | 'timeoutMs' | 'fingerprint'> & {
  rules: Rules;
};

/** Decides what to run on a session's latest checkpoint. */
@Injectable()
export class ChecksService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly assessments: AssessmentsService,
    private readonly validations: ValidationsService,
    private readonly setup: SetupService,
    private readonly queue: ValidationQueue,
  ) {}

  run({ sessionId, check, command, timeoutMs, force }: RunValidationInput): Promise<ValidationEntity[]> {
    if (typeof check === 'string' && typeof command === 'string') {
      throw new CountersignError(
        'BAD_INPUT',
        'Both a check and a command were given. Give one of them, or neither.',
      );
    }
    const limit = typeof timeoutMs === 'number' && {
      timeoutMs: requireBetween(timeoutMs, 'timeoutMs', 1, LONGEST_JOB_MS / 2),
    };
    return this.workspaces.holdOpen(sessionId, async (held) => {
      await this.checkpoints.capture(held);
      const assessment = await this.assessments.assess(held.session);
      requireReadable(assessment);
      const copies = await copiesOf(assessment.project, assessment.rules);
      const wanted = choose(assessment, copies, check, command).map((one) => ({ ...one, ...limit }));
      return this.add(held.session, assessment, wanted, { force, isWholeSet: !check && !command });
    });
  }

  /** Queues what the gate asks for, as when an agent or a command has finished. Capture first. */
  async queueRequired(session: SessionEntity): Promise<ValidationEntity[]> {
    const assessment = await this.assessments.assess(session);
    if (assessment.fault || (assessment.diff.files.length === 0 && !mergesUpstream(session))) return [];
    return this.add(session, assessment, assessment.checks.map(wantedFor), { isWholeSet: true });
  }

  /** For a tree that the session is only expected to have. */
  async queueAhead(
    expected: SessionChange,
    assessment: Assessment,
    checks: readonly RequiredCheck[],
  ): Promise<void> {
    await this.add(expected, assessment, checks.map(wantedFor), { isWholeSet: false });
  }

  async takeChanges(validationId: string): Promise<CheckpointEntity> {
    const validation = await this.validations.get(validationId);
    const { changedTree } = validation;
    if (changedTree === null) {
      throw new CountersignError(
        'BAD_INPUT',
        'That validation changed no tracked file, so there is nothing to take.',
      );
    }
    return this.workspaces.holdOpen(validation.sessionId, async (held) => {
      if ((await this.checkpoints.capture(held)).tree !== validation.tree) {
        throw new CountersignError(
          'STALE',
          'The workspace has changed since that validation. Run it again first.',
        );
      }
      const description = `${labelOf(validation)} changed files`;
      return this.checkpoints.moveTo(held, changedTree, { kind: 'CHANGES', description });
    });
  }

  private async add(
    session: SessionChange,
    { project, rules, diff }: Assessment,
    wanted: readonly Wanted[],
    { force, isWholeSet }: { force?: boolean; isWholeSet: boolean },
  ): Promise<ValidationEntity[]> {
    const { id: sessionId, projectId, commit, tree, baseCommit } = session;
    const checkout = { project, store: diff.store, tree };
    const own = await preparedBy(rules, checkout);
    const orders: ValidationOrder[] = [];
    for (const { rules: judging, ...one } of wanted) {
      const prepared = judging.folder === rules.folder ? own : await preparedBy(judging, checkout);
      orders.push({ ...one, ...prepared, sessionId, projectId, commit, baseCommit });
    }
    return this.sessions.withLock(sessionId, async (present) => {
      if (hasEnded(present.status)) requireOpen(present);
      if (present.status === 'OPEN' && present.tree === tree)
        await this.setup.renew(present, project, rules, own.setupKey);
      const queued: ValidationEntity[] = [];
      for (const order of orders) queued.push(await this.queue.add(present.lock, order, { force }));
      if (isWholeSet) {
        const names = listOf(wanted.map((one) => one.check ?? ''));
        const summary =
          wanted.length > 0 ? `Asked for the checks: ${names}.` : 'Asked for the checks, but none applies.';
        await this.sessions.record(sessionId, { type: 'checks.requested', summary, data: { tree } });
      }
      return queued;
    });
  }
}

function wantedFor({ kind, name, command, timeoutMs, fingerprint, rules }: RequiredCheck): Wanted {
  return { kind, check: name, command, timeoutMs, fingerprint, rules };
}

function choose(
  { rules, checks }: Assessment,
  copies: string | null,
  name?: string | null,
  command?: string | null,
): Wanted[] {
  if (typeof command === 'string') {
    requireText(command, 'command', 'Give a shell command, such as "npm test".');
    // Its fingerprint differs from that of a check with the same command, so it can never stand in for one.
    return [
      {
        kind: 'COMMAND',
        check: null,
        command,
        timeoutMs: DEFAULT_TIMEOUT_MS,
        fingerprint: digest('ad hoc', null, null, command),
        rules,
      },
    ];
  }
  if (typeof name !== 'string') return checks.map(wantedFor);
  const known = [...checks, ...rules.config.checks.map((check) => asRequired(check, rules, copies))];
  const named = known.find((check) => check.name === name);
  if (named) return [wantedFor(named)];
  const names = [...new Set(known.map((check) => check.name))];
  const guess = nearest(name, names);
  const hint = names.length === 0 ? 'Add checks with `countersign init`.' : `It has: ${names.join(', ')}.`;
  throw new CountersignError(
    'NOT_FOUND',
    `The project has no check named "${name}". ${guess ? `Did you mean "${guess}"?` : hint}`,
  );
}
