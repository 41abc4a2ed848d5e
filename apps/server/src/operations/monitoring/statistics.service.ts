import { titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { Database } from '../../platform/database/database';
import { requireBetween } from '../../platform/input';
import type { CheckFigure, CountedSession, Statistics } from './monitor.model';
import { DAY_MS, type DayCheck, MOST_DAYS, StatisticsDays } from './statistics-days';
import { MOST_SESSIONS, PROMPTS } from './statistics-sql';

const MOST_CHECKS = 10;

/** Titles are most of a year's answer, so they are read only for those who ask. */
export type Counting<Row> = Row & { readSessions: () => Promise<CountedSession[]> };

interface Measured {
  value: number;
  sessionIds: string[];
}

@Injectable()
export class StatisticsService {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly days: StatisticsDays,
  ) {}

  async over(dayCount: number): Promise<Statistics> {
    const length = requireBetween(dayCount, 'days', 1, MOST_DAYS);
    const start = (Math.floor(Date.now() / DAY_MS) - length + 1) * DAY_MS;
    const days = Array.from({ length }, (_, index) =>
      new Date(start + index * DAY_MS).toISOString().slice(0, 10),
    );
    const [counted, projects] = await Promise.all([this.days.of(days), this.projects.list()]);
    const newestFirst = counted.toReversed().flatMap(({ checks }) => checks);
    const ofProjects = Map.groupBy(newestFirst, ({ projectId }) => projectId);
    const top = (measure: (days: DayCheck[]) => Measured | null): Counting<CheckFigure>[] => {
      const measured = projects.flatMap(({ id, name: project }) =>
        [...Map.groupBy(ofProjects.get(id) ?? [], ({ check }) => check)].flatMap(([check, its]) => {
          const figure = measure(its);
          return figure ? [{ project, check, ...figure }] : [];
        }),
      );
      return this.withSessions(measured.sort((a, b) => b.value - a.value).slice(0, MOST_CHECKS));
    };
    return {
      days,
      figures: this.withSessions(counted.flatMap(({ figures }) => figures)),
      slowestChecks: top(medianDuration),
      flakiestChecks: top(flakyTrees),
    };
  }

  private withSessions<Row extends Measured>(rows: Row[]): Counting<Row>[] {
    let titles: Promise<Map<string, string>> | undefined;
    return rows.map((row) => ({
      ...row,
      readSessions: async () => {
        const known = await (titles ??= this.titlesOf(rows.flatMap(({ sessionIds }) => sessionIds)));
        return row.sessionIds.map((id) => ({ id, title: known.get(id) ?? '' }));
      },
    }));
  }

  private async titlesOf(ids: readonly string[]): Promise<Map<string, string>> {
    const rows = await this.database.query<{ id: string; prompt: string }>(PROMPTS, [[...new Set(ids)]]);
    return new Map(rows.map(({ id, prompt }) => [id, titleOf(prompt)]));
  }
}

function medianDuration(days: DayCheck[]): Measured {
  const sorted = new Uint32Array(([] as number[]).concat(...days.map(({ durations }) => durations))).sort();
  const middle = (sorted.length - 1) / 2;
  return {
    value: ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2,
    sessionIds: firstOf(days.slice(0, MOST_SESSIONS).flatMap(({ sessionIds }) => sessionIds)),
  };
}

function flakyTrees(days: DayCheck[]): Measured | null {
  const flakes = days.flatMap((day) => day.flakes);
  if (flakes.length === 0) return null;
  return {
    value: new Set(flakes.map(({ tree }) => tree)).size,
    sessionIds: firstOf(flakes.map(({ sessionId }) => sessionId)),
  };
}

function firstOf(ids: string[]): string[] {
  return [...new Set(ids)].slice(0, MOST_SESSIONS);
}
