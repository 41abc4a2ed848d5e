import DataLoader from 'dataloader';
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ObjectLiteral, Repository } from 'typeorm';
import { type Order, selectRows } from './select-rows';

/** What one GraphQL query has read so far. */
class Reads {
  readonly results = new Map<string, unknown>();
  /** For the id of each row, the ids of all that came with it. */
  readonly neighbours = new Map<string, readonly string[]>();
  ended = false;

  once<T>(key: string, compute: () => T): T {
    if (!this.results.has(key)) this.results.set(key, compute());
    return this.results.get(key) as T;
  }
}

const storage = new AsyncLocalStorage<Reads | undefined>();

function currentReads(): Reads | undefined {
  const reads = storage.getStore();
  // A timer or promise that began in a query can outlive it.
  return reads?.ended ? undefined : reads;
}

/** For work that only reads. In it nothing is read twice, and what a list's rows need is read for all at once. */
export async function withBatchedReads<T>(work: () => Promise<T>): Promise<T> {
  const reads = new Reads();
  try {
    return await storage.run(reads, work);
  } finally {
    reads.ended = true;
  }
}

/** For work that must see what is there now, as all that holds a lock must. */
export function withFreshReads<T>(work: () => T): T {
  return currentReads() ? storage.run(undefined, work) : work();
}

/** Among batched reads, the first result for a key serves all. Anywhere else it is computed each time. */
export function readOnce<T>(key: string, compute: () => Promise<T>): Promise<T> {
  return currentReads()?.once(key, compute) ?? compute();
}

/** Says that these rows are one list: what is read for one of them will be wanted for the others. */
export function noteList(rows: readonly unknown[]): void {
  const reads = currentReads();
  if (!reads) return;
  const ids = rows.map((row) => (row as { id?: unknown }).id).filter((id) => typeof id === 'string');
  for (const id of ids) reads.neighbours.set(id, ids);
}

/** The rows whose `column` holds a full id. */
export async function rowsWith<Entity extends ObjectLiteral>(
  repository: Repository<Entity>,
  column: keyof Entity & string,
  id: string,
  order: Order<Entity> = {},
): Promise<Entity[]> {
  const reads = currentReads();
  if (!reads) return selectRows(repository, column, [id], order);

  const { loader, asked } = reads.once(JSON.stringify([repository.metadata.name, column, order]), () => ({
    asked: new Set<readonly string[]>(),
    loader: new DataLoader<string, Entity[]>(async (ids) => {
      const rows = await selectRows(repository, column, ids, order);
      noteList(rows);
      const byId = Map.groupBy(rows, (row): unknown => row[column]);
      return ids.map((each) => byId.get(each) ?? []);
    }),
  }));
  // Rows that wait for git reach this point one by one, too late to join a batch by themselves.
  const list = column === 'id' ? undefined : reads.neighbours.get(id);
  if (list && !asked.has(list)) {
    asked.add(list);
    void loader.loadMany(list);
  }
  return [...(await loader.load(id))];
}
