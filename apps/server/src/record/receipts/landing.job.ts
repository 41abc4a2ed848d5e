import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Lander } from '../../change/landing/lander';
import { LANDING_QUEUE, LandingsService, type BranchKey } from '../../change/landing/landings.service';
import { LookAhead } from '../../change/landing/look-ahead';
import { Jobs } from '../../platform/jobs/jobs';
import { Pause } from '../../platform/jobs/pause';
import { Journal } from '../../platform/journal/journal';
import { Leases } from '../../platform/team/leases';
import { ReceiptsService } from './receipts.service';

const CONCURRENT_BRANCHES = 3;

/**
 * Works through a branch's queue, and signs for each commit before its session counts as landed. The head keeps the
 * turn while it is checked, so our own landings never race.
 */
@Injectable()
export class LandingJob implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly pause: Pause,
    private readonly journal: Journal,
    private readonly landings: LandingsService,
    private readonly lander: Lander,
    private readonly lookAhead: LookAhead,
    private readonly receipts: ReceiptsService,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(LANDING_QUEUE, CONCURRENT_BRANCHES, (key, signal) =>
      this.leases.run(`branch ${key.repositoryId} ${key.branch}`, () => this.advance(key, signal), signal),
    );
    this.journal.subscribe(['validation.finished', 'lines.tried'], ({ id }) => this.wake({ sessionId: id }));
    this.journal.subscribe(['work.resumed'], () => this.wake({}));
    // A landing that a crash cut short may have left the user's checkout half updated.
    this.jobs.onStart(() => this.wake({}));
  }

  private async wake(where: { sessionId?: string }): Promise<void> {
    for (const landing of await this.landings.active(where)) await this.landings.wake(landing);
  }

  private async advance(key: BranchKey, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      const [head] = await this.landings.active(key);
      // One that has begun to move the branch must finish, pause or not.
      if (!head || (head.status === 'QUEUED' && (await this.pause.isOn()))) return;
      const step = await this.lander.step(head);
      if (step === 'waiting') return this.lookAhead.run(key);
      if (step === 'progressed') continue;
      await this.receipts.issue(head.sessionId, step.moved);
      await this.landings.complete(head, step.moved);
    }
  }
}
