import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { messageOf } from '@countersign/core';
import { baseRef, readIfPresent, replaceFile, type Repository, type Store } from '@countersign/workspace';
import { Mutex } from 'async-mutex';
import { z } from 'zod';
import type { Log } from '../../platform/log';
import type { SidePool } from '../../platform/team/side-pool';

const PAGE = 200;
const SLICE_BYTES = 16 * 2 ** 20;
const RETRY_MISSING_MS = 5000;

/** The lock makes rows visible in the order of their positions, so that a reader skips none. */
const APPEND = `
  INSERT INTO packs (id, repository_id, process_id, ref, object, data)
  SELECT $1, $2::uuid, $3, $4, $5, $6 FROM pg_advisory_xact_lock(hashtext('packs'), hashtext($2::text))
  ON CONFLICT DO NOTHING`;

const ENTRIES = `
  SELECT id, position::float8, process_id AS "processId", ref, object, coalesce(length(data), 0) AS bytes
  FROM packs WHERE repository_id = $1 AND position > $2 ORDER BY position LIMIT ${PAGE}`;

const progressSchema = z.object({
  lastId: z.uuid(),
  missingBases: z.array(z.string()),
  heldBack: z.array(z.tuple([z.string(), z.string()])).default([]),
});

interface Entry {
  id: string;
  position: number;
  processId: string;
  ref: string;
  object: string;
  bytes: number;
}

interface Parts {
  pool: SidePool;
  log: Log;
  processId: string;
  repositoryId: string;
  store: Store;
  repository: Repository;
}

/**
 * Keeps one repository's stores alike on all machines. Checkpoints travel as incremental packs in PostgreSQL.
 * A base is only named there, and each process copies it from the repository.
 */
export class PackLog {
  private readonly reading = new Mutex();
  private readonly progressFile: string;
  private last = { id: '', position: 0 };
  private missingBases = new Set<string>();
  /** Refs whose objects build on a missing base. */
  private heldBack = new Map<string, string>();
  private missedAt = -Infinity;

  private constructor(private readonly parts: Parts) {
    this.progressFile = path.join(parts.store.directory, 'packs-read.json');
  }

  static async open(parts: Parts): Promise<PackLog> {
    const log = new PackLog(parts);
    await log.loadProgress();
    await log.appendUnknownRefs();
    return log;
  }

  /** Call it before any row names the object. Every store has, or will get, the `known` commits. */
  async append(ref: string, object: string, known: readonly string[]): Promise<void> {
    const { pool, store, repositoryId, processId } = this.parts;
    this.heldBack.delete(ref);
    const data = ref === baseRef(object) ? null : await store.pack(object, known);
    await pool.query(APPEND, [randomUUID(), repositoryId, processId, ref, object, data]);
  }

  /** Afterwards the store has all that was appended before. */
  async catchUp(): Promise<void> {
    const entries = await this.unread();
    if (entries.length === 0 && !this.isRetryDue) return;
    await this.reading.runExclusive(async () => {
      await this.retryMissing();
      for (let page = entries; ; page = await this.unread()) {
        await this.read(page.filter(({ position }) => position > this.last.position));
        if (page.length < PAGE) return;
      }
    });
  }

  private unread(): Promise<Entry[]> {
    return this.parts.pool.query<Entry>(ENTRIES, [this.parts.repositoryId, this.last.position]);
  }

  private async read(entries: readonly Entry[]): Promise<void> {
    const { store, processId } = this.parts;
    const foreign = entries.filter((entry) => entry.processId !== processId);
    // The newest brings those before it along, which spares a new machine a fetch for each.
    for (const { ref, object } of foreign.toReversed())
      if (ref === baseRef(object)) await this.copyBase(object);
    for (const entry of foreign) {
      if (entry.bytes === 0) continue;
      await store.unpack(await this.dataOf(entry));
      await this.keep(entry.ref, entry.object);
    }
    this.last = entries.at(-1) ?? this.last;
    if (foreign.length > 0) await this.saveProgress();
  }

  /** Git takes all that a ref reaches to be here, and would never again fetch a base that is missing below one. */
  private async keep(ref: string, object: string): Promise<void> {
    const { store } = this.parts;
    if (this.missingBases.size === 0 || (await store.isComplete(object))) {
      await store.keep(ref, object);
      this.heldBack.delete(ref);
    } else this.heldBack.set(ref, object);
  }

  private async retryMissing(): Promise<void> {
    // Callers that waited for their turn need not each try again.
    if (!this.isRetryDue) return;
    const before = this.missingBases.size;
    for (const commit of this.missingBases) await this.copyBase(commit);
    if (this.missingBases.size === before) return;
    for (const [ref, object] of this.heldBack) await this.keep(ref, object);
    await this.saveProgress();
  }

  private get isRetryDue(): boolean {
    return this.missingBases.size > 0 && performance.now() - this.missedAt > RETRY_MISSING_MS;
  }

  /** One that a forced push has dropped must not hold up every later session. */
  private async copyBase(commit: string): Promise<void> {
    const { repository, store, log } = this.parts;
    try {
      await repository.copyCommit(store, commit);
      this.missingBases.delete(commit);
    } catch (error) {
      if (!this.missingBases.has(commit))
        log.info('A base could not be copied, so its sessions cannot be worked on here', {
          commit,
          cause: messageOf(error),
        });
      this.missingBases.add(commit);
      this.missedAt = performance.now();
    }
  }

  private async dataOf({ id, bytes }: Entry): Promise<Buffer> {
    const slices: Buffer[] = [];
    for (let start = 1; start <= bytes; start += SLICE_BYTES) {
      const rows = await this.parts.pool.query<{ slice: Buffer }>(
        'SELECT substring(data FROM $2::int FOR $3::int) AS slice FROM packs WHERE id = $1',
        [id, start, SLICE_BYTES],
      );
      slices.push(...rows.map(({ slice }) => slice));
    }
    return Buffer.concat(slices);
  }

  private saveProgress(): Promise<void> {
    const progress = {
      lastId: this.last.id,
      missingBases: [...this.missingBases],
      heldBack: [...this.heldBack],
    };
    return replaceFile(this.progressFile, JSON.stringify(progress));
  }

  /** By id, because after a restore a position may belong to another row. */
  private async loadProgress(): Promise<void> {
    const saved = await readIfPresent(this.progressFile);
    if (!saved) return;
    const { lastId, missingBases, heldBack } = progressSchema.parse(JSON.parse(saved.toString()));
    const [last] = await this.parts.pool.query<Entry>(
      'SELECT id, position::float8 FROM packs WHERE id = $1',
      [lastId],
    );
    this.last = last ?? this.last;
    this.missingBases = new Set(missingBases);
    this.heldBack = new Map(heldBack);
  }

  /** A store that came from a backup, or from before the database was shared, has more than the log. */
  private async appendUnknownRefs(): Promise<void> {
    const { pool, store, repositoryId } = this.parts;
    const refs = await store.refs();
    const unknown = await pool.query<{ ref: string }>(
      `SELECT ref FROM unnest($2::text[]) given (ref) WHERE ref NOT LIKE 'refs/notes/%'
         AND NOT EXISTS (SELECT FROM packs WHERE repository_id = $1 AND packs.ref = given.ref)
       ORDER BY ref NOT LIKE $3`,
      [repositoryId, [...refs.keys()], baseRef('%')],
    );
    const bases = [...refs].flatMap(([ref, object]) => (ref === baseRef(object) ? object : []));
    for (const { ref } of unknown) await this.append(ref, refs.get(ref) ?? '', bases);
  }
}
