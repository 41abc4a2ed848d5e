import { isSameFinding, observedFinding, observedFix, queryTerms } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In, LessThan } from 'typeorm';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { OutputService } from '../../change/validations/output.service';
import { ValidationEntity } from '../../change/validations/validation.entity';
import { ValidationsService } from '../../change/validations/validations.service';
import { Database } from '../../platform/database/database';
import { digest } from '../../platform/digest';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import type { Events } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { SessionMemoriesService } from './session-memories.service';

const FIX_QUEUE: Queue<{ failedId: string; passedId: string }> = { name: 'memory-observe-fix' };
const FINDINGS_COMPARED = 1000;

/** Turns outcomes into memories of low confidence, for a person to promote or dismiss. */
@Injectable()
export class Observer implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly output: OutputService,
    private readonly sessionMemories: SessionMemoriesService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(FIX_QUEUE, 1, ({ failedId, passedId }) => this.observeFix(failedId, passedId));
    this.journal.subscribe(['validation.finished'], (_, { data }) => this.noticeFix(data.validationId));
    this.journal.subscribe(['chunk.reviewed'], (_, { data }) => this.observeFindings(data));
  }

  private async noticeFix(validationId: string): Promise<void> {
    const { sessionId, kind, check, status, position, tree } = await this.validations.get(validationId);
    if (kind !== 'CHECK' || check === null || status !== 'PASSED') return;
    const before = await this.database.repository(ValidationEntity).findOne({
      where: { sessionId, kind, check, status: In(['PASSED', 'FAILED']), position: LessThan(position) },
      order: { position: 'DESC' },
    });
    // A pass on the same tree is a flaky check, not a fix.
    if (before?.status === 'FAILED' && before.tree !== tree) {
      await this.jobs.enqueue(FIX_QUEUE, { failedId: before.id, passedId: validationId });
    }
  }

  private async observeFix(failedId: string, passedId: string): Promise<void> {
    const failed = await this.validations.get(failedId);
    const passed = await this.validations.get(passedId);
    const store = await this.stores.of(await this.projects.get(passed.projectId));
    const fix = {
      check: passed.check ?? '',
      failedOutput: await this.output.text(failed),
      changedPaths: (await store.changedFiles(failed.tree, passed.tree)).map(({ path }) => path),
    };
    await this.sessionMemories.captureIfFit(passed, observedFix(fix, new Date()));
  }

  /** Only the second time counts, so that a memory which a person dismissed does not come back. */
  private async observeFindings({ sessionId, verdict, findings }: Events['chunk.reviewed']): Promise<void> {
    // What QA notes as it passes a chunk is mostly praise.
    if (verdict === 'PASS' || sessionId === null) return;
    const { projectId } = await this.sessions.get(sessionId);
    const earlier = await this.database.query<{ terms: string[] }>(
      'SELECT term_digests AS terms FROM memory_findings WHERE project_id = $1 ORDER BY position DESC LIMIT $2',
      [projectId, FINDINGS_COMPARED],
    );
    for (const finding of new Set(this.redaction.json(findings))) {
      // Digests, because these rows outlive the memory.
      const terms = queryTerms(finding).map((term) => digest(term).slice(0, 8));
      await this.database.query('INSERT INTO memory_findings (project_id, term_digests) VALUES ($1, $2)', [
        projectId,
        terms,
      ]);
      const times = earlier.filter((other) => isSameFinding(terms, other.terms)).length + 1;
      if (times === 2)
        await this.sessionMemories.captureIfFit(
          { projectId, sessionId },
          observedFinding(finding, new Date()),
        );
    }
  }
}
