import { posix } from 'node:path';
import { readRecord, type CheckResult, type ChunkFacts, type ClosingFacts } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SettingsService } from '../../base/settings/settings.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { DiffsService } from '../../change/diffs/diffs.service';
import { LinesService } from '../../change/evidence/lines/lines.service';
import { GateService, type Standing } from '../../change/gate/gate.service';
import { ReportsService } from '../../change/validations/reports.service';
import { ChunksService } from './chunks.service';
import { DebtService } from './debt/debt.service';
import type { ChunkEntity } from './work-package.entity';

/** A chunk as it stands in its session. */
export interface ChunkStanding {
  chunk: ChunkEntity;
  session: SessionEntity;
  standing: Standing;
  facts: ChunkFacts;
}

/** Gathers what is known of a chunk. What it means is decided in core. */
@Injectable()
export class ChunkFactsService {
  constructor(
    private readonly projects: ProjectsService,
    private readonly checkpoints: CheckpointsService,
    private readonly diffs: DiffsService,
    private readonly testReports: ReportsService,
    private readonly gate: GateService,
    private readonly lines: LinesService,
    private readonly settings: SettingsService,
    private readonly debt: DebtService,
    private readonly chunks: ChunksService,
  ) {}

  async of(chunk: ChunkEntity, session: SessionEntity): Promise<ChunkStanding> {
    const standing = await this.gate.evaluate(session);
    const facts: ChunkFacts = {
      ...(await this.closing(chunk, session)),
      state: chunk,
      sessionStatus: session.status,
      evidence: standing.evidence,
      lines: await this.lines.of(session, standing.assessment, standing.trials),
      justMerged: (await this.checkpoints.get(session.id, session.checkpointId)).kind === 'MERGE',
      hasSynthesizer: (await this.settings.read()).settings.roles['prompt-synthesizer'] !== undefined,
    };
    return { chunk, session, standing, facts };
  }

  async closing(chunk: ChunkEntity, session: SessionEntity): Promise<ClosingFacts> {
    const { definition, workPackageId, turn, brief } = chunk;
    const { subdirectory } = await this.projects.get(session.projectId);
    const checkpoints = await this.checkpoints.list(session.id);
    // A checkpoint may have been added since the session was read.
    const upToSession = checkpoints.slice(
      0,
      checkpoints.findIndex(({ id }) => id === session.checkpointId) + 1,
    );
    return {
      ...readRecord(await this.chunks.evidence(chunk), upToSession),
      definition,
      decidedItems: await this.debt.textsFoundIn(workPackageId, definition.key),
      addedFiles: (await this.diffs.of(session)).files
        .filter(({ status }) => status === 'ADDED')
        .map(({ path }) => posix.relative(`/${subdirectory}`, `/${path}`)),
      isBusy: turn !== null || brief !== null,
    };
  }

  /** The checks that have run on the present tree, with what they printed. */
  async results({ checks }: Standing): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const { name, validation } of checks) {
      if (!validation) continue;
      const { command, status, exitCode } = validation;
      results.push({ name, command, status, exitCode, output: await this.testReports.forPrompt(validation) });
    }
    return results;
  }
}
