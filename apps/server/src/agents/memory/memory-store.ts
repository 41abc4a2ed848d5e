import type { Embedding, IndexedMemory } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { digest } from '../../platform/digest';
import type { Aggregate } from '../../platform/journal/lock';
import { MemoryEntity } from './memory.entity';

/** All memories share one chain, whose entries hold ids and never text. Its lock is the last that anyone takes. */
export const MEMORY: Aggregate = { kind: 'memory', id: '00000000-0000-0000-0000-000000000000' };

export type UnsavedMemory = Omit<MemoryEntity, 'position'>;

export function versionOfMemory(memory: UnsavedMemory): string {
  const { text, scope, source, confidence, projectId, domain, validUntil, conflictGroup, sourcePriority } =
    memory;
  const expiry = validUntil?.toISOString() ?? null;
  return digest(
    text,
    scope,
    source,
    confidence,
    projectId,
    domain,
    expiry,
    conflictGroup,
    sourcePriority,
  ).slice(0, 16);
}

export interface MemoryChanges {
  /** Of the last of these changes. */
  revision: number;
  saved: IndexedMemory[];
  deletedIds: string[];
}

interface ChangeRow extends Omit<IndexedMemory, 'text' | 'embedding'> {
  revision: number;
  text: string | null;
  model: string;
  vector: Buffer | null;
}

const TRAITS = `position, project_id AS "projectId", repository_id AS "repositoryId", scope, source, confidence, domain,
  valid_until AS "validUntil", conflict_group AS "conflictGroup", source_priority AS "sourcePriority"`;
const COLUMNS = `id, created_at AS "createdAt", fingerprint, text, related_ids AS "relatedIds", ${TRAITS}`;

/**
 * The memories' SQL. Each write gives its memories new revisions, from which every process updates its index.
 * Write under the lock of `MEMORY`, so that revisions commit in order.
 */
@Injectable()
export class MemoryStore {
  constructor(private readonly database: Database) {}

  find(id: string): Promise<MemoryEntity | null> {
    return findByPrefix(this.database.repository(MemoryEntity), id);
  }

  async get(id: string): Promise<MemoryEntity> {
    return (await this.find(id)) ?? notFound('memory', id, 'List them with `countersign memory list`.');
  }

  /** With the latest revision, so that one round trip both fills a search's hits and tells if its index was current. */
  async read(ids: readonly string[]): Promise<{ revision: number; memories: Map<string, MemoryEntity> }> {
    const rows = await this.database.query<{ revision: number } & (MemoryEntity | { id: null })>(
      `SELECT revision, ${COLUMNS} FROM (SELECT coalesce(max(revision), 0) AS revision FROM memory_revisions) latest
       LEFT JOIN memories ON id = ANY($1)`,
      [ids],
    );
    const memories = new Map<string, MemoryEntity>();
    for (const row of rows) if (row.id !== null) memories.set(row.id, row);
    return { revision: rows[0]?.revision ?? 0, memories };
  }

  withFingerprints(fingerprints: readonly string[]): Promise<MemoryEntity[]> {
    return this.database.query(`SELECT ${COLUMNS} FROM memories WHERE fingerprint = ANY($1)`, [fingerprints]);
  }

  inGroups(groups: readonly string[]): Promise<MemoryEntity[]> {
    return this.database.query(`SELECT ${COLUMNS} FROM memories WHERE conflict_group = ANY($1)`, [groups]);
  }

  /** Null when there are none. */
  async changesSince(revision: number, limit: number): Promise<MemoryChanges | null> {
    const rows = await this.database.query<ChangeRow>(
      `SELECT revision, memory_id AS id, text, embedding_model AS model, embedding AS vector, ${TRAITS}
       FROM (SELECT * FROM memory_revisions WHERE revision > $1 ORDER BY revision LIMIT $2) changed
       LEFT JOIN LATERAL (SELECT * FROM memories WHERE id = memory_id LIMIT 1) memory ON true ORDER BY revision`,
      [revision, limit],
    );
    if (rows.length === 0) return null;
    const changes: MemoryChanges = { revision, saved: [], deletedIds: [] };
    for (const { revision: next, text, model, vector, ...memory } of rows) {
      changes.revision = next;
      if (text === null) changes.deletedIds.push(memory.id);
      else
        changes.saved.push({
          ...memory,
          text,
          embedding: vector && { model, vector: new Int8Array(vector) },
        });
    }
    return changes;
  }

  /** Inserts or replaces them as the newest, in this order. An embedding stays while its text does. */
  async save(memories: readonly UnsavedMemory[]): Promise<void> {
    await this.revise(
      `INSERT INTO memories AS old (id, created_at, fingerprint, project_id, repository_id, text, scope, source,
         confidence, domain, valid_until, conflict_group, source_priority, related_ids)
       SELECT * FROM json_to_recordset($1) AS saved (id uuid, "createdAt" timestamptz, fingerprint text,
         "projectId" uuid, "repositoryId" uuid, text text, scope text, source text, confidence float8, domain text,
         "validUntil" timestamptz, "conflictGroup" text, "sourcePriority" integer, "relatedIds" uuid[])
       ON CONFLICT (id) DO UPDATE SET
         (position, fingerprint, project_id, repository_id, text, scope, source, confidence, domain, valid_until,
           conflict_group, source_priority) =
         (excluded.position, excluded.fingerprint, excluded.project_id, excluded.repository_id, excluded.text,
           excluded.scope, excluded.source, excluded.confidence, excluded.domain, excluded.valid_until,
           excluded.conflict_group, excluded.source_priority),
         embedding_model = CASE WHEN old.text = excluded.text THEN old.embedding_model ELSE '' END,
         embedding = CASE WHEN old.text = excluded.text THEN old.embedding END`,
      [JSON.stringify(memories)],
    );
  }

  /** The sessions that have had to do with it so far knew other words. */
  async noteCorrection(id: string): Promise<void> {
    await this.database.query('UPDATE memory_uses SET corrected_at = now() WHERE memory_id = $1', [id]);
  }

  async relate({ id, relatedIds }: UnsavedMemory): Promise<void> {
    await this.database.query('UPDATE memories SET related_ids = $2 WHERE id = $1', [id, relatedIds]);
  }

  /** Returns how many references to them other memories held. */
  async unrelate(ids: readonly string[]): Promise<number> {
    const rows = await this.database.query<{ removed: number }>(
      `UPDATE memories SET related_ids = array(SELECT related FROM unnest(before.related_ids) related WHERE related <> ALL($1))
       FROM memories before
       WHERE before.id = memories.id AND before.related_ids <> '{}' AND before.related_ids && $1 AND before.id <> ALL($1)
       RETURNING cardinality(before.related_ids) - cardinality(memories.related_ids) AS removed`,
      [ids],
    );
    return rows.reduce((sum, { removed }) => sum + removed, 0);
  }

  async countEmbeddings(ids: readonly string[]): Promise<number> {
    const [row] = await this.database.query<{ count: number }>(
      'SELECT count(embedding) FROM memories WHERE id = ANY($1)',
      [ids],
    );
    return row?.count ?? 0;
  }

  delete(ids: readonly string[]): Promise<number> {
    return this.revise('DELETE FROM memories WHERE id = ANY($1)', [ids]);
  }

  /** Two ranges, because an index cannot serve `<>`. */
  lackingEmbedding(model: string, limit: number): Promise<{ id: string; text: string }[]> {
    return this.database.query(
      `(SELECT id, text FROM memories WHERE embedding_model < $1 ORDER BY embedding_model LIMIT $2) UNION ALL
       (SELECT id, text FROM memories WHERE embedding_model > $1 ORDER BY embedding_model LIMIT $2) LIMIT $2`,
      [model, limit],
    );
  }

  /** Skips any whose text has changed since it was read. */
  async saveEmbeddings(embedded: readonly ({ id: string; text: string } & Embedding)[]): Promise<void> {
    await this.revise(
      `UPDATE memories SET embedding_model = model, embedding = vector
       FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[]) AS made (memory_id, made_from, model, vector)
       WHERE id = memory_id AND text = made_from`,
      [
        embedded.map(({ id }) => id),
        embedded.map(({ text }) => text),
        embedded.map(({ model }) => model),
        embedded.map(({ vector }) => Buffer.from(vector)),
      ],
    );
  }

  /** Returns how many memories the statement changed. */
  private async revise(statement: string, parameters: unknown[]): Promise<number> {
    const rows = await this.database.query(
      `WITH changed AS (${statement} RETURNING id)
       INSERT INTO memory_revisions (memory_id) SELECT id FROM changed
       ON CONFLICT (memory_id) DO UPDATE SET revision = excluded.revision RETURNING 1`,
      parameters,
    );
    return rows.length;
  }
}
