import { waitUntil } from '@countersign/workspace';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ServerAddress } from '../http/server-address';
import { Jobs } from '../jobs/jobs';
import { ServerConfig } from '../server-config';
import { Membership } from './membership';

/** Lets a process finish what it has begun before it stops. */
@Injectable()
export class Drain implements OnApplicationBootstrap {
  isUnderWay = false;
  private writes = 0;

  constructor(
    private readonly config: ServerConfig,
    private readonly address: ServerAddress,
    private readonly membership: Membership,
    private readonly jobs: Jobs,
  ) {}

  onApplicationBootstrap(): void {
    this.address.httpServer.on('request', (request, response) => {
      if (request.method !== 'POST') return;
      this.writes += 1;
      response.once('close', () => (this.writes -= 1));
    });
  }

  /** A server that is alone stops at once: its work goes on at its next start. It answers until the end, for its agents. */
  async run(cutShort: AbortSignal): Promise<void> {
    const { role, settings } = this.config;
    if (role !== 'worker' && (await this.membership.members()).length < 2) return;
    this.isUnderWay = true;
    await this.jobs.takeNoMore();
    await this.membership.announce({ workers: {}, draining: true });
    await waitUntil(() => cutShort.aborted || (this.jobs.isIdle && this.writes === 0), settings.drain);
  }
}
