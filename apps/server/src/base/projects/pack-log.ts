import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { messageOf } from '@countersign/core';
import {
  baseRef,
  GitError,
  looksLikeDamage,
  readIfPresent,
  replaceFile,
  type Repository,
  type Store,
} from '@countersign/workspace';
import { Mutex } from 'async-mutex';
import { z } from 'zod';
import { ID_PATTERN } from '../../platform/database/find-by-prefix';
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

const OF_REPOSITORY = `
  SELECT id, position::float8, process_id AS "processId", ref, object, coalesce(length(data), 0) AS bytes
  FROM packs WHERE repository_id = $1`;
const ENTRIES = `${OF_REPOSITORY} AND position > $2 ORDER BY position LIMIT ${PAGE}`;
const ENTRIES_OF_REF = `${OF_REPOSITORY} AND ref = $2 AND data IS NOT NULL ORDER BY position`;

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

  /** Afterwards the store has all that was appended before. Tells whether there was anything new. */
  async catchUp(): Promise<boolean> {
    const entries = await this.entriesAfter(this.last.position);
    if (entries.length === 0 && !this.isRetryDue) return false;
    await this.inTurn(async () => {
      await this.retryMissing();
      // An edit finds just its own last entry, and should not pay for a second look.
      const isOwn =
        entries.length < PAGE && entries.every(({ processId }) => processId === this.parts.processId);
      if (!isOwn) await this.readOn();
      else this.last = entries.findLast(({ position }) => position > this.last.position) ?? this.last;
    });
    return true;
  }

  /** Unpacks all that was ever appended to a ref, this process's own too, for a store that has lost some of it. */
  async unpackAgain(ref: string): Promise<void> {
    const { pool, repositoryId } = this.parts;
    await this.inTurn(async () => {
      for (const entry of await pool.query<Entry>(ENTRIES_OF_REF, [repositoryId, ref])) {
        const data = await this.dataOf(entry);
        if (data) await this.unpack(entry, data);
      }
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.parts.store.access.shared(() => this.reading.runExclusive(work));
  }

  private entriesAfter(position: number): Promise<Entry[]> {
    return this.parts.pool.query<Entry>(ENTRIES, [this.parts.repositoryId, position]);
  }

  /** Refs are set last: compaction moves objects that an early pack builds on into a later one. */
  private async readOn(): Promise<void> {
    const { processId } = this.parts;
    const tips = new Map<string, string>();
    let { last } = this;
    let hasForeign = false;
    for (let isDone = false; !isDone;) {
      const page = await this.entriesAfter(last.position);
      const foreign = page.filter((entry) => entry.processId !== processId);
      hasForeign ||= foreign.length > 0;
      // The newest brings those before it along, which spares a new machine a fetch for each.
      for (const { ref, object } of foreign.toReversed())
        if (ref === baseRef(object)) await this.copyBase(object);
      isDone = page.length < PAGE;
      for (const entry of page) {
        if (entry.processId === processId) tips.delete(entry.ref);
        else if (entry.bytes > 0) {
          const data = await this.dataOf(entry);
          // It was compacted or erased since it was listed, so the list is read again.
          isDone &&= data !== null;
          if (data === null) break;
          if (await this.unpack(entry, data)) tips.set(entry.ref, entry.object);
        }
        last = entry;
      }
    }
    for (const [ref, object] of tips) await this.keep(ref, object);
    this.last = last;
    if (hasForeign) await this.saveProgress();
  }

  /** A pack that is corrupt harms its own session, and must not hold up every later one. */
  private async unpack({ ref }: Entry, data: Buffer): Promise<boolean> {
    try {
      await this.parts.store.unpack(data);
      return true;
    } catch (error) {
      if (!looksLikeDamage(error)) throw error;
      this.parts.log.info('A pack in the database is corrupt', { ref, cause: messageOf(error) });
      return false;
    }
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

  /** Null when the row is no longer as it was listed. */
  private async dataOf({ id, bytes }: Entry): Promise<Buffer | null> {
    const slices: Buffer[] = [];
    for (let start = 1; start <= bytes; start += SLICE_BYTES) {
      const [row] = await this.parts.pool.query<{ slice: Buffer }>(
        'SELECT substring(data FROM $2::int FOR $3::int) AS slice FROM packs WHERE id = $1 AND length(data) = $4',
        [id, start, SLICE_BYTES, bytes],
      );
      if (!row) return null;
      slices.push(row.slice);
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
    const progress = parseProgress(saved.toString());
    if (!progress) return;
    const { lastId, missingBases, heldBack } = progress;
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
      `SELECT ref FROM unnest($2::text[]) given (ref) WHERE ref !~ '^refs/(notes|mirror|submodules)/'
         AND NOT EXISTS (SELECT FROM packs WHERE repository_id = $1 AND packs.ref = given.ref)
         AND NOT EXISTS (SELECT FROM erasures WHERE repository_id = $1
           AND (given.ref = ANY(refs) OR substring(given.ref FROM '${ID_PATTERN}')::uuid = ANY(erased_ids)))
       ORDER BY ref NOT LIKE $3`,
      [repositoryId, [...refs.keys()], baseRef('%')],
    );
    const bases = [...refs].flatMap(([ref, object]) => (ref === baseRef(object) ? object : []));
    for (const { ref } of unknown) {
      await this.append(ref, refs.get(ref) ?? '', bases).catch((error: unknown) => {
        // One damaged session must not keep the store from opening.
        if (!(error instanceof GitError)) throw error;
        this.parts.log.info('A ref could not be handed to the other processes', {
          ref,
          cause: error.message,
        });
      });
    }
  }
}

/** A file that is damaged costs only the time to read the log from its start. */
function parseProgress(text: string): z.infer<typeof progressSchema> | null {
  try {
    return progressSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
