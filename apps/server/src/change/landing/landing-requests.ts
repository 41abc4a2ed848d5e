import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { ForgesService } from '../../base/forges/forges.service';
import { Invalidations } from '../../platform/live/invalidations';
import { LandingRoutes } from './landing-routes';
import { LandingsService } from './landings.service';

const LONGEST_WAIT_MS = 20_000;

/** A person's request to land. For a pull request, its answer waits until that is under way. */
@Injectable()
export class LandingRequests {
  constructor(
    private readonly invalidations: Invalidations,
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
    private readonly routes: LandingRoutes,
    private readonly landings: LandingsService,
  ) {}

  async land(sessionId: string, asksPullRequest: boolean): Promise<SessionEntity> {
    const before = await this.sessions.get(sessionId);
    const isKnown = asksPullRequest && (await this.routes.takesPullRequest(before, true));
    const session = await this.landings.request(before.id, asksPullRequest);
    if (session.status !== 'LANDING' || (await this.forges.servers()).size === 0) return session;
    // The landing meets the same fault, and reports it.
    if (!isKnown && !(await this.routes.takesPullRequest(session, false).catch(() => false))) return session;

    const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
    const underWay = async (): Promise<SessionEntity | null> => {
      const present = await this.sessions.get(session.id);
      return present.status !== 'LANDING' || present.forgeWait !== null || present.obstacle ? present : null;
    };
    return this.invalidations
      .until(sessionAggregate(session.id), underWay, signal)
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
        return this.sessions.get(session.id);
      });
  }
}
