import { hasEnded, type ValidationStatus } from '@countersign/core';
import { overlayTree, setupKey } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { preparationFor } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { AssessmentsService, type Assessment, type RequiredCheck } from '../gate/assessments.service';
import { CHECKS_REQUESTED } from '../validations/checks.service';
import { ReportsService } from '../validations/reports.service';
import { ValidationQueue, type ValidationOrder } from '../validations/validation-queue';
import type { ValidationEntity } from '../validations/validation.entity';
import { VALIDATION_FINISHED } from '../validations/validations.service';
import { subjectOf } from './proof-subject';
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
    this.journal.subscribe([CHECKS_REQUESTED], ({ id }) => this.advance(id, { retry: true }));
    this.journal.subscribe([VALIDATION_FINISHED], async ({ id }, { data: { kind, status } = {} }) => {
      if (kind === 'CHECK' && status === 'PASSED') await this.advance(id, { retry: true });
      if (kind === 'PROOF' && status === 'FAILED') await this.advance(id, { retry: false });
    });
  }

  /** `retry`: also repeats what ended without a result. */
  private async advance(sessionId: string, { retry }: { retry: boolean }): Promise<void> {
    const session = await this.sessions.get(sessionId);
    if (hasEnded(session.status)) return;
    const assessment = await this.assessments.assess(session);
    const subject = subjectOf(session, assessment);
    const { check } = subject;
    const { green, red, base, recipe } = await this.proofs.trials(session, assessment, subject);
    if (!check || green?.status !== 'PASSED') return;
    const lacks = (trial: ValidationEntity | null): boolean =>
      trial === null || (retry && WITHOUT_RESULT.includes(trial.status));

    if (recipe && lacks(red)) {
      const paths = subject.tests.map(({ path }) => path);
      const tree = await overlayTree(assessment.diff.store, session.baseTree, session.tree, paths);
      await this.stores.keepTree(assessment.project, tree, [session.commit, session.baseCommit]);
      await this.queue.add({
        ...(await orderOn(tree, session, assessment, check)),
        kind: 'PROOF',
        ...recipe,
      });
    }
    if (lacks(base) && (red?.status === 'FAILED' || (await this.reports.exists(green)))) {
      await this.queue.add(await orderOn(session.baseTree, session, assessment, check));
    }
  }
}

async function orderOn(
  tree: string,
  { id: sessionId, projectId, baseCommit }: SessionEntity,
  { project, rules, diff }: Assessment,
  { name, command, timeoutMs, fingerprint }: RequiredCheck,
): Promise<ValidationOrder> {
  return {
    sessionId,
    projectId,
    kind: 'BASELINE',
    check: name,
    command,
    timeoutMs,
    commit: baseCommit,
    tree,
    baseCommit,
    rulesCommit: rules.commit,
    fingerprint,
    setupKey: await setupKey(diff.store, tree, preparationFor(project, rules)),
  };
}
