import { hasEnded, type ValidationStatus } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { Lock } from '../../platform/journal/lock';
import { AssessmentsService } from '../gate/assessments.service';
import { preparedBy, ValidationQueue } from '../validations/validation-queue';
import { LineTrialsJob } from './lines/line-trials.job';
import { dueTrials } from './trial';
import { TrialsService } from './trials.service';

const WITHOUT_RESULT: readonly ValidationStatus[] = ['CANCELLED', 'ERROR', 'TIMED_OUT'];

/** Queues the trials that a session still lacks, in the transaction that made them due. */
@Injectable()
export class TrialQueue implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly stores: StoresService,
    private readonly assessments: AssessmentsService,
    private readonly queue: ValidationQueue,
    private readonly trials: TrialsService,
    private readonly lines: LineTrialsJob,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['checks.requested'], (lock) => this.advance(lock, { retry: true }));
    this.journal.subscribe(['validation.finished'], async (lock, { data: { kind, status } }) => {
      const isNews =
        kind === 'CHECK'
          ? status === 'PASSED' || status === 'FAILED'
          : kind === 'PROOF' || kind === 'BASELINE';
      if (isNews && status !== 'CANCELLED')
        await this.advance(lock, { retry: kind === 'CHECK' && status === 'PASSED' });
    });
  }

  /** `retry`: also repeats what ended without a result. */
  private async advance(lock: Lock, { retry }: { retry: boolean }): Promise<void> {
    const session = await this.sessions.get(lock.id);
    if (hasEnded(session.status)) return;
    const assessment = await this.assessments.assess(session);
    const { project, diff } = assessment;
    const { id: sessionId, projectId, commit, baseCommit, baseTree } = session;
    const all = await this.trials.of(session, assessment);
    for (const one of all) {
      for (const { order, validation, writeTree } of dueTrials(one)) {
        if (validation && !(retry && WITHOUT_RESULT.includes(validation.status))) continue;
        const tree = await writeTree();
        if (tree !== baseTree) await this.stores.keepTree(project, tree, [commit, baseCommit]);
        await this.queue.add(lock, {
          ...order,
          ...(await preparedBy(one.check.rules, { project, store: diff.store, tree })),
          sessionId,
          projectId,
          check: one.check.name,
          commit: baseCommit,
          baseCommit,
        });
      }
    }
    const mayHaveSettled = retry || all.some(({ now }) => now?.status === 'FAILED');
    if (mayHaveSettled && all.some(({ hasReport }) => hasReport)) await this.lines.wake(sessionId);
  }
}
