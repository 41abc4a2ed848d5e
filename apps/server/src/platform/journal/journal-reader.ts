import { Injectable } from '@nestjs/common';
import { Any, LessThan, type FindManyOptions } from 'typeorm';
import { Database } from '../database/database';
import { readPage, type Page, type PageArgs } from '../graphql/paging';
import { ServerConfig } from '../server-config';
import { chainFaults, readPayload, type StoredEntry } from './chain';
import { Journal } from './journal';
import { JournalEntryEntity, JournalHeadEntity, JournalPayloadEntity } from './journal.entity';
import type { JournalEntryModel } from './journal.model';
import type { Aggregate } from './lock';

@Injectable()
export class JournalReader {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
  ) {}

  /** Newest first. */
  page(aggregate: Aggregate, page: PageArgs): Promise<Page<JournalEntryModel>> {
    return readPage(
      page,
      this.config.limits,
      (entry: JournalEntryModel) => entry.sequence,
      async (take, after) => {
        const where = { ...chainOf(aggregate), ...(after !== null && { sequence: LessThan(after) }) };
        return (await this.read({ where, order: { sequence: 'DESC' }, take })).map(toModel);
      },
    );
  }

  /** Oldest first. */
  async all(aggregate: Aggregate): Promise<JournalEntryModel[]> {
    return (await this.chain(aggregate)).map(toModel);
  }

  async head(aggregate: Aggregate): Promise<{ sequence: number; hash: string }> {
    const head = await this.database.repository(JournalHeadEntity).findOneBy(chainOf(aggregate));
    return head ?? { sequence: 0, hash: '' };
  }

  async hashAt(aggregate: Aggregate, sequence: number): Promise<string | null> {
    const entry = await this.database
      .repository(JournalEntryEntity)
      .findOneBy({ ...chainOf(aggregate), sequence });
    return entry?.hash ?? null;
  }

  /** Everything that has a head or an entry. */
  aggregates(): Promise<Aggregate[]> {
    return this.database.query(
      `SELECT aggregate_kind AS kind, aggregate_id AS id FROM journal_heads
       UNION SELECT aggregate_kind, aggregate_id FROM journal_entries ORDER BY 1, 2`,
    );
  }

  faults(aggregate: Aggregate): Promise<string[]> {
    return this.journal.withLock(aggregate, async () =>
      chainFaults(await this.chain(aggregate), await this.head(aggregate)),
    );
  }

  private chain(aggregate: Aggregate): Promise<StoredEntry[]> {
    return this.read({ where: chainOf(aggregate), order: { sequence: 'ASC' } });
  }

  private async read(options: FindManyOptions<JournalEntryEntity>): Promise<StoredEntry[]> {
    const entries = await this.database.repository(JournalEntryEntity).find(options);
    const payloads = await this.database
      .repository(JournalPayloadEntity)
      .findBy({ entryId: Any(entries.map((entry) => entry.id)) });
    const byEntry = new Map(payloads.map((payload) => [payload.entryId, payload]));
    return entries.map((entry) => ({ entry, payload: byEntry.get(entry.id) ?? null }));
  }
}

function chainOf({ kind, id }: Aggregate): { aggregateKind: string; aggregateId: string } {
  return { aggregateKind: kind, aggregateId: id };
}

function toModel({ entry, payload }: StoredEntry): JournalEntryModel {
  const { id, sequence, type, actor, hash, createdAt } = entry;
  const { summary, data } = readPayload(payload);
  const checkpointId = typeof data['checkpointId'] === 'string' ? data['checkpointId'] : null;
  return { id, sequence, type, actor, summary, data, checkpointId, hash, createdAt };
}
