import { randomUUID } from 'node:crypto';
import {
  checkStatement,
  CountersignError,
  identityOf,
  outranks,
  type Place,
  plural,
  type Statement,
  traitsAfter,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { digest } from '../../platform/digest';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { MEMORY, MemoryStore, type UnsavedMemory } from './memory-store';
import { Places } from './places';

/** Between two batches, the server answers other requests. */
const BATCH_SIZE = 1000;
const FINGERPRINT_DIGITS = 32;

export interface Submission {
  statement: Statement;
  projectId: string | null | undefined;
  /** Names it in an error, where it is one of many. */
  label?: string;
  /** What the other submissions call it in their `relatedIds`. */
  key?: string | undefined;
}

export interface Saved {
  memory: UnsavedMemory;
  isNew: boolean;
}

interface Prepared {
  statement: Statement;
  place: Place;
  fingerprint: string;
}

/** The one way in for a fact: it is redacted, checked, and merged with the same fact if that is known. */
@Injectable()
export class MemoryWriter {
  constructor(
    private readonly config: ServerConfig,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly places: Places,
    private readonly store: MemoryStore,
  ) {}

  async saveOne(submission: Submission): Promise<Saved> {
    const [saved] = await this.save([submission]);
    if (!saved) throw new Error('A submission gave no memory.');
    return saved;
  }

  /** All or nothing. Gives one result for each submission. */
  async save(submissions: readonly Submission[]): Promise<Saved[]> {
    if (submissions.length === 0) return [];
    return this.journal.withLock(MEMORY, async () => {
      const results: Saved[] = [];
      for (let start = 0; start < submissions.length; start += BATCH_SIZE) {
        results.push(...(await this.saveBatch(submissions.slice(start, start + BATCH_SIZE))));
      }
      await this.relate(submissions, results);
      const memoryIds = [...new Set(results.map(({ memory }) => memory.id))];
      const summary = `Saved ${plural(memoryIds.length, 'memory', 'memories')}.`;
      await this.journal.record(MEMORY, { type: 'memory.saved', summary, data: { memoryIds } });
      return results;
    });
  }

  async prepare({ statement: given, projectId }: Submission): Promise<Prepared> {
    const bytes = Buffer.byteLength(given.text);
    const limit = this.config.limits.memoryBytes;
    if (bytes > limit) {
      const message = `The text has ${plural(bytes, 'byte')}, over the limit of ${plural(limit, 'byte')} for a memory. Split it, or raise limits.memoryBytes in config.yml.`;
      throw new CountersignError('LIMIT', message);
    }
    const statement = {
      ...given,
      text: this.redaction.text(given.text).trim(),
      domain: this.redaction.optionalText(given.domain)?.trim(),
      conflictGroup: this.redaction.optionalText(given.conflictGroup)?.trim().toLowerCase(),
    };
    const place = await this.places.of(projectId);
    checkStatement(statement, place, new Date());
    return {
      statement,
      place,
      fingerprint: digest(identityOf(statement, place)).slice(0, FINGERPRINT_DIGITS),
    };
  }

  private async saveBatch(submissions: readonly Submission[]): Promise<Saved[]> {
    const batch: Prepared[] = [];
    for (const submission of submissions) batch.push(await this.prepare(submission).catch(blame(submission)));
    const stored = await this.store.withFingerprints(batch.map(({ fingerprint }) => fingerprint));
    const known = new Map<string, UnsavedMemory>(stored.map((memory) => [memory.fingerprint, memory]));
    const changed = new Map<string, UnsavedMemory>();
    const now = new Date();
    const results = batch.map(({ statement, place, fingerprint }) => {
      const earlier = known.get(fingerprint);
      if (earlier && outranks(earlier, statement, now)) return { memory: earlier, isNew: false };
      const { id = randomUUID(), createdAt = now, text = statement.text, relatedIds = [] } = earlier ?? {};
      const memory = {
        id,
        createdAt,
        fingerprint,
        text,
        relatedIds,
        ...traitsAfter(statement, place, earlier, now),
      };
      known.set(fingerprint, memory);
      // Said again, it is the newest.
      changed.delete(id);
      changed.set(id, memory);
      return { memory, isNew: !earlier };
    });
    await this.store.save([...changed.values()]);
    return results;
  }

  /** After all are saved, so that one may name another that follows it. */
  private async relate(submissions: readonly Submission[], results: readonly Saved[]): Promise<void> {
    const byKey = new Map(submissions.map(({ key }, index) => [key, results[index]?.memory]));
    const related = new Map<string, string[]>();
    for (const [index, submission] of submissions.entries()) {
      const memory = results[index]?.memory;
      if (!memory || !submission.statement.relatedIds?.length) continue;
      const ids = new Set(related.get(memory.id) ?? memory.relatedIds);
      for (const key of submission.statement.relatedIds) {
        ids.add((byKey.get(key) ?? (await this.store.get(key).catch(blame(submission)))).id);
      }
      ids.delete(memory.id);
      memory.relatedIds = [...ids];
      related.set(memory.id, memory.relatedIds);
      await this.store.relate(memory);
    }
  }
}

function blame({ label }: Submission): (error: unknown) => never {
  return (error) => {
    if (label === undefined || !(error instanceof CountersignError)) throw error;
    throw new CountersignError(error.code, `${label}: ${error.message} Nothing was imported.`, {
      cause: error,
    });
  };
}
