import { dependentsOf } from './graph';
import type { StepStatus } from './statuses';
import { writesOverlap, type Writes } from './writes';

export interface Schedulable {
  key: string;
  status: StepStatus;
  dependsOn: readonly string[];
  writes: Writes;
}

export interface Schedule<Step> {
  start: Step[];
  /** Those that can never start, because a step that they depend on has failed. */
  skip: Step[];
}

/**
 * All that can start now, in the plan's order. A WAITING step holds no place and no files, and competes
 * for them again once `isDue` says that its answer may have come.
 */
export function schedule<Step extends Schedulable>(
  steps: readonly Step[],
  maxParallel: number,
  isDue: (step: Step) => boolean,
): Schedule<Step> {
  const keysOf = (status: StepStatus): string[] =>
    steps.filter((step) => step.status === status).map(({ key }) => key);
  const succeeded = new Set(keysOf('SUCCEEDED'));
  const doomed = dependentsOf(
    steps.map(({ key, dependsOn }) => ({ id: key, dependsOn })),
    keysOf('FAILED'),
  );
  const running = steps.filter((step) => step.status === 'RUNNING');
  const start: Step[] = [];
  for (const step of steps) {
    if (running.length >= maxParallel) break;
    const isReady =
      step.status === 'WAITING'
        ? isDue(step)
        : step.status === 'PENDING' && step.dependsOn.every((key) => succeeded.has(key));
    if (!isReady || running.some((other) => writesOverlap(step.writes, other.writes))) continue;
    running.push(step);
    start.push(step);
  }
  return { start, skip: steps.filter((step) => step.status === 'PENDING' && doomed.has(step.key)) };
}
