import { availableParallelism } from 'node:os';
import { hasEnded, isUnderWay, type ValidationStatus } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In, Not } from 'typeorm';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import { Lock } from '../../platform/journal/lock';
import { AssessmentsService, type Assessment, type RequiredCheck } from '../gate/assessments.service';
import { preparedBy, ValidationQueue } from '../validations/validation-queue';
import { ValidationEntity } from '../validations/validation.entity';
import { ValidationsService } from '../validations/validations.service';
import { LineTrialsJob } from './lines/line-trials.job';
import { dueTrials, type CheckTrials, type Trial } from './trial';
import { TrialsService } from './trials.service';

const WITHOUT_RESULT: readonly ValidationStatus[] = ['CANCELLED', 'ERROR', 'TIMED_OUT'];

/** Queues the trials that a session still lacks, in the transaction that made them due, or likely to be. */
@Injectable()
export class TrialQueue implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly stores: StoresService,
    private readonly assessments: AssessmentsService,
    private readonly validations: ValidationsService,
    private readonly queue: ValidationQueue,
    private readonly trials: TrialsService,
    private readonly lines: LineTrialsJob,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['checks.requested'], (lock) => this.advance(lock, { retry: true, ahead: true }));
    this.journal.subscribe(['validation.finished'], async (lock, { data: { kind, check, tree, status } }) => {
      if (kind === 'PROOF' || kind === 'BASELINE') {
        if (status !== 'CANCELLED') await this.advance(lock, { retry: false });
      } else if (kind === 'CHECK') {
        if (status === 'PASSED' || status === 'FAILED') return this.advance(lock, { retry: true });
        const session = await this.sessions.get(lock.id);
        if (!hasEnded(session.status) && session.tree === tree) await this.callOff(session, check);
      }
    });
  }

  /** `retry`: also repeats what ended without a result. `ahead`: need not wait for the checks to pass. */
  private async advance(lock: Lock, { retry, ahead }: { retry: boolean; ahead?: boolean }): Promise<void> {
    const session = await this.sessions.get(lock.id);
    if (hasEnded(session.status)) return;
    const assessment = await this.assessments.assess(session);
    const queue = async ({ check }: CheckTrials, trials: readonly Trial[]): Promise<void> => {
      for (const trial of trials)
        if (!trial.validation || (retry && WITHOUT_RESULT.includes(trial.validation.status)))
          await this.add(lock, session, assessment, check, trial);
    };
    const all = await this.trials.of(session, assessment);
    for (const one of all) {
      if (await this.isBrokenByChange(session, one)) await this.callOff(session, one.check.name);
      await queue(one, dueTrials(one));
    }
    if (ahead && (await this.hasCoresToSpare(session)))
      for (const one of all) await queue(one, await this.trials.ifPasses(one, session, assessment));
    const mayHaveSettled = retry || all.some(({ now }) => now?.status === 'FAILED');
    if (mayHaveSettled && all.some(({ hasReport }) => hasReport)) await this.lines.wake(session.id);
  }

  private async add(
    lock: Lock,
    { id: sessionId, projectId, commit, baseCommit, baseTree }: SessionEntity,
    { project, diff }: Assessment,
    check: RequiredCheck,
    { order, writeTree }: Trial,
  ): Promise<void> {
    const tree = await writeTree();
    if (tree !== baseTree) await this.stores.keepTree(project, tree, [commit, baseCommit]);
    await this.queue.add(lock, {
      ...order,
      ...(await preparedBy(check.rules, { project, store: diff.store, tree })),
      sessionId,
      projectId,
      check: check.name,
      commit: baseCommit,
      baseCommit,
    });
  }

  /** Until the base has a result, a failure may yet turn out to be the base's own, which calls for the trials too. */
  private async isBrokenByChange(
    { id }: SessionEntity,
    { check, now, isAwaited }: CheckTrials,
  ): Promise<boolean> {
    if (now?.status !== 'FAILED' || isAwaited) return false;
    const onBase = await this.validations.list(id, ['BASELINE']);
    return !onBase.some((run) => run.check === check.name && !run.variant && isUnderWay(run.status));
  }

  /** Stops what began beside a check, once that has ended in a way that calls for none of it. */
  private async callOff({ id }: SessionEntity, check: string | null): Promise<void> {
    for (const run of await this.validations.list(id, ['PROOF', 'BASELINE']))
      if (run.check === check && isUnderWay(run.status) && (run.kind === 'PROOF' || run.variant))
        await this.validations.cancel(run.id);
  }

  /** A run that may prove needless must not keep another session's checks waiting. */
  private async hasCoresToSpare({ id }: SessionEntity): Promise<boolean> {
    const others = await this.database
      .repository(ValidationEntity)
      .countBy({ sessionId: Not(id), status: In(['QUEUED', 'RUNNING']) });
    return others < availableParallelism() - 1;
  }
}
