import {
  eventOfRest,
  handoff,
  isClosed,
  nextPackageMove,
  onHold,
  pick,
  restOnFault,
  wantedChunks,
  type PackageFacts,
  type PackageMove,
  type Rest,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { Locked } from '../../../platform/journal/lock';
import { Redaction } from '../../../platform/redaction';
import type { Reading } from '../../advancer';
import { ChunksService } from '../chunks.service';
import { AUTOPILOT } from '../controls.service';
import { DebtService } from '../debt/debt.service';
import { DefinitionsService } from '../definitions.service';
import { OutcomesService } from '../outcomes.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';
import { FinalReviews } from './final-reviews';
import { PackageSessions } from './package-sessions';
import { StopQuestions } from './stop-questions';

/** Carries out a package's next move, once none of its chunks has one. */
@Injectable()
export class PackageRunner {
  constructor(
    private readonly redaction: Redaction,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
    private readonly packageSessions: PackageSessions,
    private readonly reviews: FinalReviews,
    private readonly stops: StopQuestions,
    private readonly outcomes: OutcomesService,
  ) {}

  /** Says whether there may be more to do. */
  async step(reading: Reading<WorkPackageEntity>, chunks: ChunkEntity[]): Promise<boolean> {
    const facts = await this.factsOf(reading.seen, chunks);
    const next = nextPackageMove(facts);
    switch (next.move) {
      case 'START':
        await this.packageSessions.startChunk(reading, await this.chunks.get(reading.seen.id, next.key));
        break;
      case 'HOLD':
        await reading.commit(async (workPackage) => {
          const chunk = await this.chunks.get(workPackage.id, next.key);
          await this.chunks.change(workPackage, chunk, onHold(next.hold), handoff(next.hold.summary));
        });
        break;
      case 'OPEN_REVIEW':
        await this.reviews.open(reading, chunks);
        break;
      case 'CHECK_REVIEW':
        await this.reviews.check(reading.seen);
        break;
      case 'REOPEN':
        await reading.commit((workPackage) => this.reopen(workPackage, next));
        break;
      case 'COMPLETE':
        await reading.commit((workPackage) => this.complete(workPackage));
        break;
      case 'REST':
        await reading.commit((workPackage) => this.rest(workPackage, next, facts.chunks));
    }
    return next.move !== 'REST';
  }

  stopForFault(reading: Reading<WorkPackageEntity>, message: string): Promise<void> {
    const fault = this.redaction.text(message);
    // The question is asked at once: the fault may keep the package from being read again.
    return reading.commit(async (workPackage) => {
      await this.packages.change(workPackage, { fault }, { type: 'package.faulted', summary: fault });
      await this.rest(workPackage, restOnFault(fault), []);
    });
  }

  private async factsOf(workPackage: WorkPackageEntity, all: ChunkEntity[]): Promise<PackageFacts> {
    const { outcomeOf } = await this.outcomes.of(workPackage.id);
    const chunks = wantedChunks(all, workPackage.setAside).map((chunk) => ({
      ...pick(chunk, ['definition', 'origin', 'debtId']),
      status:
        chunk.status === 'DONE' && outcomeOf(chunk).kind !== 'DELIVERED'
          ? ('CANCELLED' as const)
          : chunk.status,
    }));
    const blockingDebt = (await this.debt.concerning(workPackage))
      .filter((debt) => debt.blocking && (debt.status === 'OPEN' || debt.status === 'SCHEDULED'))
      .map(({ id, text }) => ({
        id,
        text,
        hasChunk: chunks.some((chunk) => chunk.debtId === id && !isClosed(chunk)),
      }));
    return {
      ...pick(workPackage, ['status', 'settings', 'passedStops', 'paused', 'finishing']),
      ...pick(workPackage, ['closeRequested', 'declined', 'fault']),
      chunks,
      exhausted: await this.packages.exhausted(workPackage),
      blockingDebt,
      review: await this.reviews.factsOf(workPackage),
    };
  }

  private async rest(
    workPackage: Locked<WorkPackageEntity>,
    next: Rest,
    chunks: PackageFacts['chunks'],
  ): Promise<void> {
    const { status, stops, reason } = next;
    const { reviewSessionId, closeRequested } = workPackage;
    if (status !== workPackage.status || reason !== workPackage.stopReason) {
      const event = eventOfRest(workPackage.status, next, chunks);
      const data = { reason, sessionId: reviewSessionId };
      await this.packages.change(workPackage, { status, stopReason: reason }, { ...event, data });
    }
    // With no driver, the session asks its own landing question. A close_commit question takes its place.
    const isClosing = closeRequested && !stops.some(({ kind }) => kind === 'REVIEW_BLOCKED');
    if (reviewSessionId !== null)
      await this.reviews.setDriver(reviewSessionId, status === 'IN_REVIEW' && !isClosing ? null : AUTOPILOT);
    await this.stops.sync(workPackage, stops);
  }

  private async reopen(
    workPackage: Locked<WorkPackageEntity>,
    { request, declined }: PackageMove & { move: 'REOPEN' },
  ): Promise<void> {
    await this.packages.change(
      workPackage,
      { status: 'ACTIVE', stopReason: null, reviewSessionId: null, closeRequested: false, declined },
      {
        type: 'package.reopened',
        summary: declined ?? 'There is more to do, so the final review is put off.',
      },
    );
    if (request !== null) await this.definitions.addRequest(workPackage, request);
  }

  private async complete(workPackage: Locked<WorkPackageEntity>): Promise<void> {
    const summary = 'It has landed, and is archived.';
    if (workPackage.status !== 'IN_REVIEW')
      await this.packages.change(
        workPackage,
        { status: 'IN_REVIEW' },
        { type: 'package.in_review', summary: 'Its final review has landed.' },
      );
    await this.packages.change(
      workPackage,
      { status: 'COMPLETED', stopReason: null },
      { type: 'package.completed', summary },
    );
    await this.chunks.cancelRemaining(workPackage, 'The package landed without it.');
    await this.stops.sync(workPackage, []);
  }
}
