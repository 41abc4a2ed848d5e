import { setTimeout as sleep } from 'node:timers/promises';
import { describeLines, hasEnded, messageOf, MutationPlan, type Mark, type Unit } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In } from 'typeorm';
import type { SessionEntity } from '../../../base/sessions/session.entity';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { Database } from '../../../platform/database/database';
import { rethrowOutage } from '../../../platform/database/outage';
import { Jobs, type Queue } from '../../../platform/jobs/jobs';
import { Journal } from '../../../platform/journal/journal';
import { Invalidations } from '../../../platform/live/invalidations';
import { Redaction } from '../../../platform/redaction';
import { AssessmentsService, type Assessment, type Part } from '../../gate/assessments.service';
import { ValidationEntity } from '../../validations/validation.entity';
import { TrialsService } from '../trials.service';
import { LinesService, type PartLines } from './lines.service';
import { MutantsService } from './mutants.service';

const LINES_QUEUE: Queue<{ sessionId: string }> = { name: 'line-evidence', pausable: true };
/** On a server that is never idle it goes on all the same, since QA waits for it. */
const LONGEST_YIELD_MS = 30_000;
const YIELD_STEP_MS = 200;

const REPORTED = `
  SELECT DISTINCT s.id FROM sessions s JOIN validations v ON v.session_id = s.id AND v.tree = s.tree
  JOIN test_reports r ON r.validation_id = coalesce(v.reused_from_id, v.id) WHERE s.status = 'OPEN'`;

/** Takes back or breaks each piece of a change, while nothing else wants the machine, until its budget is spent. */
@Injectable()
export class LineTrialsJob implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly assessments: AssessmentsService,
    private readonly trials: TrialsService,
    private readonly lines: LinesService,
    private readonly mutants: MutantsService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(LINES_QUEUE, 1, ({ sessionId }, signal) => this.run(sessionId, signal));
    // Checks may have passed already: before an upgrade, or on files that the session comes back to.
    this.jobs.onStart(async () => {
      for (const { id } of await this.database.query<{ id: string }>(REPORTED)) await this.wake(id);
    });
    this.journal.subscribe(['checkpoint.created'], async ({ id: sessionId }, { data: { tree } }) => {
      const hasPassed = await this.database
        .repository(ValidationEntity)
        .existsBy({ sessionId, tree, status: 'PASSED', kind: 'CHECK' });
      if (hasPassed) await this.wake(sessionId);
    });
  }

  wake(sessionId: string): Promise<void> {
    return this.jobs.enqueue(LINES_QUEUE, { sessionId });
  }

  private async run(sessionId: string, stopping: AbortSignal): Promise<void> {
    const session = await this.sessions.find(sessionId);
    if (!session || hasEnded(session.status)) return;
    const assessment = await this.assessments.assess(session);
    const trials = await this.trials.of(session, assessment);
    const outdated = new AbortController();
    const signal = AbortSignal.any([stopping, outdated.signal]);
    const end = (): void => outdated.abort();
    this.invalidations
      .until({ kind: 'session', id: sessionId }, () => this.ifOutdated(session), signal)
      .then(end, end);
    try {
      let hasTried = false;
      for (const part of assessment.parts) {
        const lines = await this.lines.ofPart(session, assessment, trials, part);
        hasTried = (await this.tryPart({ session, assessment, part }, lines, signal)) || hasTried;
      }
      stopping.throwIfAborted();
      if (!hasTried) return;
      const summary = describeLines(await this.lines.of(session, assessment, trials));
      await this.sessions.withLock(sessionId, async () => {
        if (!(await this.ifOutdated(session)))
          await this.sessions.record(sessionId, { type: 'lines.tried', summary });
      });
    } finally {
      end();
    }
  }

  private async tryPart(
    { session, assessment, part }: { session: SessionEntity; assessment: Assessment; part: Part },
    { subject, marks, judges, usualMs, budgetMs }: PartLines,
    signal: AbortSignal,
  ): Promise<boolean> {
    const open = subject.units.filter((unit) => marks.get(unit)?.status === 'PENDING');
    if (judges.length === 0 || open.length === 0) return false;
    const plan = new MutationPlan(open, subject.testText);
    const save = async (found: readonly [Unit, Mark][]): Promise<void> => {
      if (signal.aborted || found.length === 0) return;
      await this.lines.save(session.id, subject, part, found);
      await this.invalidations.publish({ kind: 'session', id: session.id, version: Date.now() });
    };
    try {
      for (let leftMs = budgetMs; leftMs > 0 && !signal.aborted;) {
        const mutant = plan.next(leftMs / usualMs);
        if (!mutant) break;
        await this.yieldToChecks(signal);
        const run = await this.mutants.run(mutant, {
          store: assessment.diff.store,
          texts: subject.texts,
          judges,
          signal,
        });
        leftMs -= run?.spentMs ?? 0;
        await save(plan.record(mutant, run?.outcomes ?? null));
      }
      await save(plan.abandon('The budget for line evidence ran out first.'));
    } catch (error) {
      rethrowOutage(error);
      await save(plan.abandon(this.redaction.text(`It could not be tried: ${messageOf(error)}`)));
    }
    return true;
  }

  private async yieldToChecks(signal: AbortSignal): Promise<void> {
    const isBusy = (): Promise<boolean> =>
      this.database.repository(ValidationEntity).existsBy({ status: In(['QUEUED', 'RUNNING']) });
    for (let waited = 0; waited < LONGEST_YIELD_MS && (await isBusy()); waited += YIELD_STEP_MS)
      await sleep(YIELD_STEP_MS, undefined, { signal });
  }

  private async ifOutdated({ id, tree }: SessionEntity): Promise<true | null> {
    const present = await this.sessions.find(id);
    return !present || hasEnded(present.status) || present.tree !== tree ? true : null;
  }
}
