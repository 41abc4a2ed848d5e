import { titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { requireBetween } from '../../platform/input';
import type { CheckFigure, CountedSession, Figure, Statistics } from './monitor.model';
import { FIGURES, FLAKIEST_CHECKS, SLOWEST_CHECKS } from './statistics-sql';

const DAY_MS = 24 * 3_600_000;

@Injectable()
export class StatisticsService {
  constructor(private readonly database: Database) {}

  async over(dayCount: number): Promise<Statistics> {
    const length = requireBetween(dayCount, 'days', 1, 366);
    const start = (Math.floor(Date.now() / DAY_MS) - length + 1) * DAY_MS;
    const since = new Date(start);
    const [figures, slowestChecks, flakiestChecks] = await Promise.all([
      this.select<Figure>(FIGURES, since),
      this.select<CheckFigure>(SLOWEST_CHECKS, since),
      this.select<CheckFigure>(FLAKIEST_CHECKS, since),
    ]);
    const days = Array.from({ length }, (_, index) =>
      new Date(start + index * DAY_MS).toISOString().slice(0, 10),
    );
    return { days, figures, slowestChecks, flakiestChecks };
  }

  private async select<Row extends { sessions: CountedSession[] }>(sql: string, since: Date): Promise<Row[]> {
    return (await this.database.query<Row>(sql, [since])).map((row) => ({
      ...row,
      sessions: row.sessions.map(({ id, title }) => ({ id, title: titleOf(title) })),
    }));
  }
}
