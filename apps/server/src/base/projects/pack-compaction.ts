import { basesBelow, GitError, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { SidePool } from '../../platform/team/side-pool';

const LEAST_PACKS = 16;

/** Joining them pays once those after the first outweigh it, so a large file is not written again and again. */
const DUE = `
  SELECT ref FROM packs WHERE repository_id = $1 AND starts_with(ref, 'refs/checkpoints/') GROUP BY ref
  HAVING count(*) >= ${LEAST_PACKS} AND sum(length(data)) >= 2 * (array_agg(coalesce(length(data), 0) ORDER BY position))[1]`;

const LATEST = `
  SELECT id, object FROM packs WHERE repository_id = $1 AND ref = $2 ORDER BY position DESC LIMIT 1`;

/** The row keeps its place, so a process that has read it need not read again, and one that has not gets all. */
const REPLACE = `
  WITH latest AS (UPDATE packs SET data = $2 WHERE id = $1 RETURNING repository_id, ref, position)
  DELETE FROM packs USING latest
  WHERE packs.repository_id = latest.repository_id AND packs.ref = latest.ref AND packs.position < latest.position`;

/** Each checkpoint's pack holds its files whole. One pack for all of a session's holds them as deltas. */
@Injectable()
export class PackCompaction {
  constructor(private readonly pool: SidePool) {}

  async compact(repositoryId: string, store: Store): Promise<void> {
    for (const { ref } of await this.pool.query<{ ref: string }>(DUE, [repositoryId])) {
      await this.join(repositoryId, store, ref, (tip) => basesBelow(store, tip)).catch((error: unknown) => {
        // This store lacks some of it, for now or through damage. The packs stay as they are.
        if (!(error instanceof GitError)) throw error;
      });
    }
  }

  /** Leaves a ref with one pack, which builds on nothing but these bases. */
  async join(
    repositoryId: string,
    store: Store,
    ref: string,
    basesOf: (tip: string) => Promise<string[]>,
  ): Promise<void> {
    const [latest] = await this.pool.query<{ id: string; object: string }>(LATEST, [repositoryId, ref]);
    if (!latest) return;
    const data = await store.pack(latest.object, await basesOf(latest.object));
    await this.pool.query(REPLACE, [latest.id, data]);
  }
}
