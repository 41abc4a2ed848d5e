import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Jobs } from '../../platform/jobs/jobs';
import { Pause, WORK_RESUMED } from '../../platform/jobs/pause';
import { Journal } from '../../platform/journal/journal';
import { Leases } from '../../platform/team/leases';
import { VALIDATION_FINISHED } from '../validations/validations.service';
import { Lander } from './lander';
import { LANDING_QUEUE, LandingsService, type BranchKey } from './landings.service';

const CONCURRENT_BRANCHES = 3;

/** Works through a branch's queue. Its head keeps the turn while it is checked, so our own landings never race. */
@Injectable()
export class LandingJob implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly pause: Pause,
    private readonly journal: Journal,
    private readonly landings: LandingsService,
    private readonly lander: Lander,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(LANDING_QUEUE, CONCURRENT_BRANCHES, (key, signal) =>
      this.leases.run(`branch ${key.repositoryId} ${key.branch}`, () => this.advance(key, signal), signal),
    );
    this.journal.subscribe([VALIDATION_FINISHED], ({ id }) => this.wake({ sessionId: id }));
    this.journal.subscribe([WORK_RESUMED], () => this.wake({}));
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
      if (head?.status === 'QUEUED' && (await this.pause.isOn())) return;
      if (!head || (await this.lander.step(head)) === 'waiting') return;
    }
  }
}
