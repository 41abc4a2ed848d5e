import type { HealthStatus } from '@countersign/api';
import { columns, type Line, localTime, MARKS, oneLine, paint } from '../../kit';
import type { StatusQuery } from '../status.generated';

const HEALTH_MARKS: Record<HealthStatus, Line> = {
  WORKING: MARKS.good,
  IDLE: paint('dim', '-'),
  FAILING: MARKS.bad,
};

/** Every part, and the queues that have work. */
export function healthLines({ health, queues }: Pick<StatusQuery, 'health' | 'queues'>): Line[] {
  return columns([
    ...health.map(({ status, kind, name, detail }) => [HEALTH_MARKS[status], kind, name, oneLine(detail)]),
    ...queues
      .filter(({ running, waiting }) => running + waiting > 0)
      .map(({ queue, workers, running, waiting, waitingSince }) => {
        const backlog = waitingSince ? `, ${waiting} waiting since ${localTime(waitingSince)}` : '';
        return [MARKS.waiting, 'Queue', queue, `${running} of ${workers} workers busy${backlog}.`];
      }),
  ]);
}
