import { afterMove, handoff, holdFor, nextChunkMove, onHold, reasonFor } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { LandingsService } from '../../../change/landing/landings.service';
import { ApprovalsService } from '../../../change/review/approvals.service';
import { ChecksService } from '../../../change/validations/checks.service';
import type { Locked } from '../../../platform/journal/lock';
import { Superseded, type Reading } from '../../advancer';
import { ChunkFactsService, type ChunkStanding } from '../chunk-facts.service';
import { ChunksService } from '../chunks.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';
import { ChunkTurns } from './chunk-turns';

/** Carries out the next move of one chunk that is at work. */
@Injectable()
export class ChunkRunner {
  constructor(
    private readonly sessions: SessionsService,
    private readonly checks: ChecksService,
    private readonly approvals: ApprovalsService,
    private readonly landings: LandingsService,
    private readonly chunks: ChunksService,
    private readonly facts: ChunkFactsService,
    private readonly turns: ChunkTurns,
    private readonly packages: WorkPackagesService,
  ) {}

  /** Says whether it moved. */
  async step(reading: Reading<WorkPackageEntity>, chunk: ChunkEntity): Promise<boolean> {
    const session = await this.chunks.sessionOf(chunk);
    if (!session) throw new Error(`The chunk ${chunk.id} is at work without a session.`);
    if (chunk.turn) return this.turns.collect(reading, chunk, chunk.turn);
    if (session.status === 'LANDING') return false;

    const known = await this.facts.of(chunk, session);
    const next = nextChunkMove(known.facts);
    switch (next.move) {
      case 'WAIT':
        return false;
      case 'RUN_CHECKS':
        await this.checks.run({ sessionId: session.id, force: false });
        return true;
      case 'DEVELOP':
      case 'SYNTHESIZE':
      case 'JUDGE':
        if ((await this.packages.exhausted(reading.seen)) !== null) return false;
        await this.turns.start(reading, known, next.move);
        return true;
      case 'LAND':
        await reading.commit((workPackage) => this.land(workPackage, known));
        return true;
      case 'REWORK':
      case 'HOLD':
      case 'CLOSE': {
        const results = next.move === 'HOLD' ? await this.facts.results(known.standing) : [];
        const why = { ...handoff(reasonFor(next, session)), results };
        await reading.commit((locked) => this.chunks.change(locked, chunk, afterMove(chunk, next), why));
        return true;
      }
    }
  }

  holdForFault(reading: Reading<WorkPackageEntity>, key: string, message: string): Promise<void> {
    return reading.commit(async (workPackage) => {
      const chunk = await this.chunks.get(workPackage.id, key);
      const hold = holdFor('FAULT', 'Autopilot could not go on with it.', [message]);
      await this.chunks.change(workPackage, chunk, { ...onHold(hold), turn: null }, handoff(message));
    });
  }

  /** The one approval that is not a person's. It is decided afresh, and waives nothing. */
  private land(
    workPackage: Locked<WorkPackageEntity>,
    { chunk, session: { id } }: ChunkStanding,
  ): Promise<void> {
    return this.sessions.withLock(id, async (session) => {
      if (session.targetBranch !== workPackage.branch)
        throw new Error(`Session ${id} is not on its package's branch.`);
      const { facts, standing } = await this.facts.of(chunk, session);
      const next = nextChunkMove(facts);
      if (next.move !== 'LAND') throw new Superseded();
      const reason = 'Its evidence is complete, so the approved package lets it land on its own branch.';
      if (standing.evidence.review?.decision !== 'APPROVED')
        await this.approvals.approve(session, { reason });
      await this.sessions.update(session, { packageHold: null });
      await this.chunks.change(workPackage, chunk, afterMove(chunk, next), handoff(reason));
      await this.landings.enqueue(session);
    });
  }
}
