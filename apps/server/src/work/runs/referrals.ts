import { Injectable } from '@nestjs/common';

export interface Referral {
  runId: string;
  projectId: string;
  goal: string;
  /** Why the planner thinks that the goal needs requirements review. */
  reason: string;
}

/** Runs in the answer's transaction, under the lock of the run's session. Returns a sentence for the run's report. */
type Taker = (referral: Referral) => Promise<string>;

/** Lets a higher feature take over a goal that is too large for a run. */
@Injectable()
export class Referrals {
  private taker: Taker | null = null;

  get isOffered(): boolean {
    return this.taker !== null;
  }

  /** Call it in `onModuleInit`. */
  register(taker: Taker): void {
    this.taker = taker;
  }

  handOver(referral: Referral): Promise<string> {
    if (!this.taker) throw new Error('Nothing takes referred goals.');
    return this.taker(referral);
  }
}
