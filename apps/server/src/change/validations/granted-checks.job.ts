import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { ChecksService } from './checks.service';
import { SetupService } from './setup.service';
import { ValidationsService } from './validations.service';

const QUEUE: Queue<{ sessionId: string }> = { name: 'granted-checks', pausable: true };

/** Once an admin has granted something, what the machine could not run is tried again. */
@Injectable()
export class GrantedChecksJob implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly validations: ValidationsService,
    private readonly setup: SetupService,
    private readonly checks: ChecksService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(QUEUE, 1, ({ sessionId }) => this.tryAgain(sessionId));
    this.journal.subscribe(['sandbox.granted'], async () => {
      const stopped = await this.database.query<{ id: string }>(
        `SELECT id FROM sessions s WHERE status = 'OPEN'
           AND EXISTS (SELECT FROM validations WHERE session_id = s.id AND machine_fault)`,
      );
      for (const { id } of stopped) await this.jobs.enqueue(QUEUE, { sessionId: id });
    });
  }

  private async tryAgain(sessionId: string): Promise<void> {
    const session = await this.sessions.get(sessionId);
    if (session.status !== 'OPEN') return;
    if ((await this.validations.latestSetup(sessionId))?.machineFault) await this.setup.run(sessionId);
    const latest = await this.validations.latestOn(session);
    if (latest.some(({ machineFault }) => machineFault)) await this.checks.queueRequired(session);
  }
}
