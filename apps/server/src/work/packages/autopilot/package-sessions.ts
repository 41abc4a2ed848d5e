import { handoff, isClosed, onStart, shortId } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../../agents/conversations/turns.service';
import { SessionEntity } from '../../../base/sessions/session.entity';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { FinalizeService } from '../../../change/lifecycle/finalize.service';
import { StartService } from '../../../change/lifecycle/start.service';
import { Database } from '../../../platform/database/database';
import { Journal } from '../../../platform/journal/journal';
import type { Reading } from '../../advancer';
import { ChunksService } from '../chunks.service';
import { AUTOPILOT } from '../controls.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { isLive, WorkPackagesService } from '../work-packages.service';

const CHUNK_HOLD = 'A chunk lands by itself, once QA has passed it and no question waits.';

export function branchOf({ id, branch, targetBranch, baseCommit }: WorkPackageEntity): {
  branch: string;
  targetBranch: string;
  baseCommit: string;
} {
  if (branch === null || targetBranch === null || baseCommit === null)
    throw new Error(`The work package ${id} runs without a branch.`);
  return { branch, targetBranch, baseCommit };
}

/** Starts a package's sessions, and ends those that it no longer needs. */
@Injectable()
export class PackageSessions implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly starts: StartService,
    private readonly endings: FinalizeService,
    private readonly turns: TurnsService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
  ) {}

  onModuleInit(): void {
    // A chunk is let go for one landing. When that stops, its evidence is weighed again.
    this.journal.subscribe(['session.open'], async (lock) => {
      const session = lock.guard(await this.sessions.get(lock.id));
      if (session.workPackageId !== null && session.mergeHead === null)
        await this.sessions.update(session, { packageHold: CHUNK_HOLD });
    });
  }

  async startChunk(reading: Reading<WorkPackageEntity>, chunk: ChunkEntity): Promise<void> {
    const { id: workPackageId, projectId, settings } = reading.seen;
    const { key, goal, acceptance, checks } = chunk.definition;
    const description = [
      `The chunk ${key} of “${settings.title}”. Its criteria:`,
      ...acceptance.map((one) => `- ${one}`),
    ];
    const { branch, targetBranch } = branchOf(reading.seen);
    await this.starts.start(
      { projectId, prompt: goal, description: description.join('\n') },
      {
        targetBranch: branch,
        rulesBranch: targetBranch,
        alongside: (session) =>
          reading.commit(async (workPackage) => {
            await this.sessions.update(session, {
              workPackageId,
              extraChecks: checks,
              packageHold: CHUNK_HOLD,
            });
            await this.sessions.setDriver(session.id, AUTOPILOT);
            const changes = { ...onStart(chunk, settings.maxAttempts), sessionId: session.id };
            await this.chunks.change(
              workPackage,
              chunk,
              changes,
              handoff(`Started session ${shortId(session.id)}.`),
            );
          }),
      },
    );
  }

  /** Their work stays in their checkpoints. */
  async releaseUnused(workPackageId: string): Promise<void> {
    const open = await this.database.repository(SessionEntity).findBy({ workPackageId, status: 'OPEN' });
    const workPackage = await this.packages.get(workPackageId);
    const chunks = (await this.chunks.list(workPackageId)).filter((chunk) => !isClosed(chunk));
    const used = isLive(workPackage)
      ? [workPackage.reviewSessionId, ...chunks.map(({ sessionId }) => sessionId)]
      : [];
    for (const { id: sessionId } of open.filter(({ id }) => !used.includes(id))) {
      for (const turn of await this.turns.unfinished({ sessionId })) await this.turns.cancel(turn.id);
      await this.endings.finalize({ sessionId, status: 'CANCELLED' });
    }
  }
}
