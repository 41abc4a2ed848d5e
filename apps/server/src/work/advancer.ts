import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Jobs, type Queue } from '../platform/jobs/jobs';
import type { Locked } from '../platform/journal/lock';
import { Leases } from '../platform/team/leases';

export type Move<Row> = (row: Locked<Row>) => Promise<unknown>;

/** What a move was decided on no longer holds, so it is dropped and decided anew. */
export class Superseded extends Error {}

export interface Look<Row> {
  /** Deciding takes git's time, so this was read without a lock. */
  seen: Row;
  isUnchanged: (present: Locked<Row>) => boolean | Promise<boolean>;
}

export interface Reading<Row> {
  seen: Row;
  /** Makes a move under the row's lock. Throws `Superseded` if it has changed since it was read. */
  commit: (move: Move<Row>) => Promise<void>;
}

/** Work that goes on by itself: a run, a package, a requirement or a follow-up. */
export interface Course<Row> {
  /** One process at a time advances each id of this name. */
  readonly name: string;
  /** Null when it has nothing to do. */
  look(id: string): Promise<Look<Row> | null>;
  withLock(seen: Row, move: Move<Row>): Promise<unknown>;
  /** Makes the next move, and says whether to look again. */
  step(reading: Reading<Row>): Promise<boolean>;
  /** For a fault that a person can mend. Any other is left to the job's retries. */
  stop(reading: Reading<Row>, problem: string): Promise<void>;
  /** After the last move of a job. */
  tidy?(id: string): Promise<void>;
}

/** A job says only that something may be able to move. This reads, decides and applies, until it must wait. */
@Injectable()
export class Advancer {
  constructor(
    private readonly jobs: Jobs,
    private readonly leases: Leases,
  ) {}

  /** Call it in `onModuleInit`. `key` names the id in a job's data. */
  drive<Row, Key extends string>(
    course: Course<Row>,
    { queue, key, workers }: { queue: Queue<Record<Key, string>>; key: Key; workers: number },
  ): void {
    this.jobs.handle(queue, workers, ({ [key]: id }, signal) =>
      this.leases.run(`${course.name} ${id}`, () => advance(course, id, signal), signal),
    );
  }
}

async function advance<Row>(course: Course<Row>, id: string, signal: AbortSignal): Promise<void> {
  for (let look = await course.look(id); look; look = await course.look(id)) {
    signal.throwIfAborted();
    if (!(await step(course, look).catch(lookAgainIfSuperseded))) break;
  }
  await course.tidy?.(id);
}

async function step<Row>(course: Course<Row>, { seen, isUnchanged }: Look<Row>): Promise<boolean> {
  const commit = async (move: Move<Row>): Promise<void> => {
    await course.withLock(seen, async (present) => {
      if (!(await isUnchanged(present))) throw new Superseded();
      await move(present);
    });
  };
  try {
    return await course.step({ seen, commit });
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    await course.stop({ seen, commit }, error.message);
    return false;
  }
}

function lookAgainIfSuperseded(error: unknown): true {
  if (error instanceof Superseded) return true;
  throw error;
}
