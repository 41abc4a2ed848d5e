import { randomBytes, randomUUID } from 'node:crypto';
import { plural } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { actAs, type Actor, currentActor, SYSTEM } from '../auth/actor';
import { Database } from '../database/database';
import { Invalidations } from '../live/invalidations';
import { Redaction } from '../redaction';
import { entryHash, ERASURE, payloadDigest } from './chain';
import type { EventType, JournalEvent, NewEvent } from './events';
import { JournalPayloadEntity } from './journal.entity';
import { Lock, type Aggregate } from './lock';

/** The chain of what concerns the whole installation, such as a pause or a restore. */
export const INSTALLATION: Aggregate = { kind: 'installation', id: '00000000-0000-0000-0000-000000000000' };

/** One statement, because every change of anything makes it. */
const APPEND = `
  WITH entry AS (
    INSERT INTO journal_entries
      (id, aggregate_kind, aggregate_id, sequence, type, actor_kind, actor, payload_digest, hash, created_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
  ), payload AS (INSERT INTO journal_payloads (entry_id, salt, body) VALUES ($1, $11, $12))
  UPDATE journal_heads SET sequence = $4, hash = $9 WHERE aggregate_kind = $2 AND aggregate_id = $3`;

/** It runs as the system, under the aggregate's lock. `by` is who caused the event. */
type Subscriber<Type extends EventType> = (lock: Lock, event: JournalEvent<Type>, by: Actor) => Promise<void>;

/**
 * Recording an event is how a feature makes a change known: it extends the chain, runs the subscribers in
 * the same transaction, and invalidates the aggregate on commit.
 */
@Injectable()
export class Journal {
  private readonly subscribers = new Map<EventType, Subscriber<EventType>[]>();

  constructor(
    private readonly database: Database,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
  ) {}

  /** For waking a job, or keeping rows that follow from the event. A rule is a direct call or a blocker instead. */
  subscribe<Type extends EventType>(types: readonly Type[], subscriber: Subscriber<Type>): void {
    for (const type of types)
      this.subscribers.set(type, [
        ...(this.subscribers.get(type) ?? []),
        subscriber as Subscriber<EventType>,
      ]);
  }

  /** A transaction in which no one else changes the aggregate. */
  withLock<T>(aggregate: Aggregate, work: (lock: Lock) => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      await this.lockHead(aggregate);
      return work(new Lock(aggregate.kind, aggregate.id));
    });
  }

  async record<Type extends EventType>({ kind, id }: Aggregate, added: NewEvent<Type>): Promise<void> {
    const event = { data: {}, ...added } as JournalEvent<EventType>;
    const lock = new Lock(kind, id);
    await this.database.transaction(async () => {
      await this.invalidations.publish({ kind, id, version: await this.append(lock, event) });
      const by = currentActor();
      for (const subscriber of this.subscribers.get(event.type) ?? [])
        await actAs(SYSTEM, () => subscriber(lock, event, by));
    });
  }

  /** Forgets what these entries said. That they existed, and this erasure, stay on record. */
  async erase(aggregate: Aggregate, entryIds: readonly string[]): Promise<void> {
    await this.withLock(aggregate, async () => {
      await this.database.repository(JournalPayloadEntity).delete({ entryId: Any([...entryIds]) });
      const summary = `Erased the content of ${plural(entryIds.length, 'entry', 'entries')}.`;
      await this.record(aggregate, { type: ERASURE, summary, data: { entryIds } });
    });
  }

  private async append(
    aggregate: Aggregate,
    { type, summary, data }: JournalEvent<EventType>,
  ): Promise<number> {
    const head = await this.lockHead(aggregate);
    const chain = { aggregateKind: aggregate.kind, aggregateId: aggregate.id };
    const actor = currentActor();
    const payload = {
      entryId: randomUUID(),
      salt: randomBytes(16).toString('hex'),
      body: JSON.stringify(this.redaction.json({ summary, data })),
    };
    const entry = {
      ...chain,
      id: payload.entryId,
      sequence: head.sequence + 1,
      type,
      actorKind: actor.kind,
      actor: actor.name,
      payloadDigest: payloadDigest(payload),
      createdAt: new Date(),
    };
    const hash = entryHash(head.hash, entry);
    await this.database.query(APPEND, [
      ...[entry.id, aggregate.kind, aggregate.id, entry.sequence, type, entry.actorKind, entry.actor],
      ...[entry.payloadDigest, hash, entry.createdAt, payload.salt, payload.body],
    ]);
    return entry.sequence;
  }

  private async lockHead({ kind, id }: Aggregate): Promise<{ sequence: number; hash: string }> {
    // The update changes nothing; it is there to take the lock and return the row.
    const [head] = await this.database.query<{ sequence: number; hash: string }>(
      `INSERT INTO journal_heads (aggregate_kind, aggregate_id, sequence, hash) VALUES ($1, $2, 0, '')
       ON CONFLICT (aggregate_kind, aggregate_id) DO UPDATE SET sequence = journal_heads.sequence
       RETURNING sequence, hash`,
      [kind, id],
    );
    if (!head) throw new Error(`Could not lock ${kind} ${id}.`);
    return head;
  }
}
