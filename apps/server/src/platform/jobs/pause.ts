import { Injectable } from '@nestjs/common';
import { currentActor } from '../auth/actor';
import { Database } from '../database/database';
import { INSTALLATION, Journal } from '../journal/journal';
import { Invalidations } from '../live/invalidations';

export interface PauseState {
  since: Date;
  by: string;
}

/** While it is on, no turn, step, validation or landing starts. What has started goes on to its end. */
@Injectable()
export class Pause {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
  ) {}

  async state(): Promise<PauseState | null> {
    const [state] = await this.database.query<PauseState>('SELECT since, paused_by AS by FROM pause');
    return state ?? null;
  }

  async isOn(): Promise<boolean> {
    return (await this.state()) !== null;
  }

  async begin(): Promise<void> {
    await this.journal.withLock(INSTALLATION, async () => {
      if (await this.isOn()) return;
      await this.database.query('INSERT INTO pause (since, paused_by) VALUES (now(), $1)', [
        currentActor().name,
      ]);
      await this.journal.record(INSTALLATION, { type: 'work.paused', summary: 'Paused everything.' });
    });
  }

  async end(): Promise<void> {
    await this.journal.withLock(INSTALLATION, async () => {
      if (!(await this.isOn())) return;
      await this.database.query('DELETE FROM pause');
      await this.journal.record(INSTALLATION, { type: 'work.resumed', summary: 'Resumed everything.' });
    });
  }

  async untilOver(signal: AbortSignal): Promise<void> {
    await this.invalidations.until(INSTALLATION, async () => ((await this.isOn()) ? null : true), signal);
  }
}
