import { hasEnded, type ValidationStatus } from '@countersign/core';
import { overlayTree } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { Lock, type Locked } from '../../platform/journal/lock';
import { AssessmentsService, type Assessment, type RequiredCheck } from '../gate/assessments.service';
import { ReportsService } from '../validations/reports.service';
import { preparedBy, ValidationQueue, type ValidationOrder } from '../validations/validation-queue';
import type { ValidationEntity } from '../validations/validation.entity';
import { subjectOf, type ProofSubject } from './proof-subject';
import { ProofsService } from './proofs.service';

const WITHOUT_RESULT: readonly ValidationStatus[] = ['CANCELLED', 'ERROR', 'TIMED_OUT'];

/** Queues what a proof and a comparison of tests still lack, in the transaction that made it due. */
@Injectable()
export class ProofQueue implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly assessments: AssessmentsService,
    private readonly reports: ReportsService,
    private readonly queue: ValidationQueue,
    private readonly proofs: ProofsService,
    private readonly stores: StoresService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['checks.requested'], (lock) => this.advance(lock, { retry: true }));
    this.journal.subscribe(['validation.finished'], async (lock, { data: { kind, status } }) => {
      if (kind === 'CHECK' && status === 'PASSED') await this.advance(lock, { retry: true });
      if (kind === 'PROOF' && status === 'FAILED') await this.advance(lock, { retry: false });
    });
  }

  /** `retry`: also repeats what ended without a result. */
  private async advance(lock: Lock, { retry }: { retry: boolean }): Promise<void> {
    const session = lock.guard(await this.sessions.get(lock.id));
    if (hasEnded(session.status)) return;
    const assessment = await this.assessments.assess(session);
    for (const part of assessment.parts)
      await this.advancePart(session, assessment, subjectOf(session, assessment, part), retry);
  }

  private async advancePart(
    session: Locked<SessionEntity>,
    assessment: Assessment,
    subject: ProofSubject,
    retry: boolean,
  ): Promise<void> {
    const { check } = subject;
    const { green, red, base, recipe } = await this.proofs.trials(session, assessment, subject);
    if (!check || green?.status !== 'PASSED') return;
    const lacks = (trial: ValidationEntity | null): boolean =>
      trial === null || (retry && WITHOUT_RESULT.includes(trial.status));

    if (recipe && lacks(red)) {
      const paths = subject.tests.map(({ path }) => path);
      const tree = await overlayTree(assessment.diff.store, session.baseTree, session.tree, paths);
      await this.stores.keepTree(assessment.project, tree, [session.commit, session.baseCommit]);
      await this.queue.add(session.lock, {
        ...(await orderOn(tree, session, assessment, check)),
        kind: 'PROOF',
        ...recipe,
      });
    }
    if (lacks(base) && (red?.status === 'FAILED' || (await this.reports.exists(green)))) {
      await this.queue.add(session.lock, await orderOn(session.baseTree, session, assessment, check));
    }
  }
}

async function orderOn(
  tree: string,
  { id: sessionId, projectId, baseCommit }: SessionEntity,
  { project, diff }: Assessment,
  { name, command, timeoutMs, fingerprint, rules }: RequiredCheck,
): Promise<ValidationOrder> {
  return {
    sessionId,
    projectId,
    kind: 'BASELINE',
    check: name,
    command,
    timeoutMs,
    commit: baseCommit,
    baseCommit,
    fingerprint,
    ...(await preparedBy(rules, { project, store: diff.store, tree })),
  };
}
