import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Memo } from '../../platform/memo';
import type { Figure } from './monitor.model';
import { CHECKS, FIGURES, OLDEST_UNDER_WAY } from './statistics-sql';

export const DAY_MS = 24 * 3_600_000;
export const MOST_DAYS = 366;
/** Far longer than a transaction that began before midnight stays open, or than two machines' clocks differ. */
const SETTLING_MS = 3_600_000;

interface DayFigure extends Figure {
  sessionIds: string[];
}

export interface DayCheck {
  day: string;
  projectId: string;
  check: string;
  durations: number[];
  sessionIds: string[];
  flakes: { tree: string; sessionId: string }[];
}

interface Day {
  figures: DayFigure[];
  checks: DayCheck[];
}

/** Counts what happened on each day. A day that is over is counted once, and again only after an erasure. */
@Injectable()
export class StatisticsDays {
  private readonly over = new Memo<Day>(2 * MOST_DAYS);

  constructor(private readonly database: Database) {}

  /** `days` are in UTC, as YYYY-MM-DD, and follow one another. */
  async of(days: readonly string[]): Promise<Day[]> {
    const [oldest] = await this.database.query<{ since: Date | null }>(OLDEST_UNDER_WAY);
    const openSince = Math.min(Date.now() - SETTLING_MS, oldest?.since?.getTime() ?? Infinity);
    const isOver = (day: string): boolean => Date.parse(day) + DAY_MS <= openSince;
    const [past, open] = [days.filter(isOver), days.filter((day) => !isOver(day))];
    const countPast = this.counter(past.filter((day) => !this.over.has(day)));
    return Promise.all([
      ...past.map((day) => this.over.get(day, () => countPast(day))),
      ...open.map(this.counter(open)),
    ]);
  }

  /** Reads all these days at once, when the first is asked for. */
  private counter(days: readonly string[]): (day: string) => Promise<Day> {
    let counting: Promise<[Map<string, DayFigure[]>, Map<string, DayCheck[]>]> | undefined;
    return async (day) => {
      counting ??= Promise.all([this.byDay<DayFigure>(FIGURES, days), this.byDay<DayCheck>(CHECKS, days)]);
      const [figures, checks] = await counting;
      return { figures: figures.get(day) ?? [], checks: checks.get(day) ?? [] };
    };
  }

  private async byDay<Row extends { day: string }>(
    sql: string,
    days: readonly string[],
  ): Promise<Map<string, Row[]>> {
    const starts = days.map(Date.parse);
    const period = [new Date(Math.min(...starts)), new Date(Math.max(...starts) + DAY_MS)];
    return Map.groupBy(await this.database.query<Row>(sql, period), ({ day }) => day);
  }
}
