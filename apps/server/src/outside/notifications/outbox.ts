import { messageOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { Invalidations } from '../../platform/live/invalidations';
import { Redaction } from '../../platform/redaction';
import type { Channel, SendResult } from './channel';
import { DeliveryEntity, NotificationEntity } from './notification.entity';

type Address = Pick<DeliveryEntity, 'channel' | 'recipient'>;
export type NewNotification = Pick<NotificationEntity, 'kind' | 'title' | 'body' | 'path'> & {
  questionId?: string;
};

const OUTBOX_QUEUE: Queue<Address> = { name: 'outbox' };
const LONGEST_WAIT_MS = 5 * 60_000;

/** Delivers at least once, and to each recipient in order. It never gives up on an outage. */
@Injectable()
export class Outbox implements OnModuleInit {
  private readonly channels = new Map<string, Channel>();
  private readonly addresses = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(OUTBOX_QUEUE, 2, (address, signal) =>
      this.addresses.run(`${address.channel} ${address.recipient}`, () => this.drain(address, signal)),
    );
    this.jobs.onStart(() => this.retryNow());
  }

  /** Call it in `onModuleInit`. */
  addChannel(channel: Channel): void {
    this.channels.set(channel.name, channel);
  }

  /** Joins the caller's transaction, so that a change is never made without its message. */
  async post(values: NewNotification): Promise<void> {
    const notification = await insertRecord(
      this.database.repository(NotificationEntity),
      this.redaction.json(values),
    );
    for (const channel of this.channels.values()) {
      for (const recipient of await channel.recipients())
        await this.deliver(notification.id, { channel: channel.name, recipient });
    }
    await this.invalidations.publish({ kind: 'notification', id: notification.id, version: 1 });
  }

  /** Does nothing for a recipient who has it already. */
  async deliver(notificationId: string, address: Address): Promise<void> {
    const deliveries = this.database.repository(DeliveryEntity);
    if (await deliveries.existsBy({ notificationId, ...address })) return;
    await insertRecord(deliveries, {
      ...address,
      notificationId,
      status: 'PENDING',
      attempts: 0,
      dueAt: new Date(),
      messageIds: [],
    });
    await this.jobs.enqueue(OUTBOX_QUEUE, address);
  }

  /** Ends every wait, for when the cause of an outage may be gone. */
  async retryNow(): Promise<void> {
    const waiting = await this.database.query<Address>(
      `WITH due AS (UPDATE deliveries SET due_at = $1 WHERE status = 'PENDING' RETURNING channel, recipient)
       SELECT DISTINCT channel, recipient FROM due`,
      [new Date()],
    );
    for (const address of waiting) await this.jobs.enqueue(OUTBOX_QUEUE, address);
  }

  /** What waits, for each recipient that has anything waiting. */
  backlog(): Promise<(Address & { pending: number; error: string | null })[]> {
    return this.database.query(
      `SELECT channel, recipient, count(*)::integer AS pending, max(error) AS error
       FROM deliveries WHERE status = 'PENDING' GROUP BY 1, 2 ORDER BY 1, 2`,
    );
  }

  /** The recipients whose latest message was refused for good, and why. */
  refusals(channel: string, recipients: readonly string[]): Promise<{ recipient: string; error: string }[]> {
    return this.database.query(
      `SELECT recipient, error FROM unnest($2::text[]) name, LATERAL (
         SELECT * FROM deliveries WHERE channel = $1 AND recipient = name ORDER BY position DESC LIMIT 1
       ) latest WHERE status = 'REFUSED'`,
      [channel, recipients],
    );
  }

  private async drain(address: Address, signal: AbortSignal): Promise<void> {
    let hasMore = true;
    while (hasMore) {
      signal.throwIfAborted();
      hasMore = await this.database.transaction(() => this.sendNext(address, signal));
    }
  }

  /** The row stays locked while it is sent, so that no other process sends it too. */
  private async sendNext(address: Address, signal: AbortSignal): Promise<boolean> {
    const deliveries = this.database.repository(DeliveryEntity);
    const delivery = await deliveries.findOne({
      where: { ...address, status: 'PENDING' },
      order: { position: 'ASC' },
      lock: { mode: 'pessimistic_write' },
    });
    if (!delivery || delivery.dueAt > new Date()) return false;

    const result = await this.send(delivery, signal);
    const attempts = delivery.attempts + 1;
    if (result.outcome === 'sent') {
      await updateRecord(deliveries, delivery, {
        attempts,
        status: 'SENT',
        error: null,
        messageIds: result.messageIds ?? [],
      });
      return true;
    }
    const error = this.redaction.text(result.error);
    if (result.outcome === 'refused') {
      await updateRecord(deliveries, delivery, { attempts, status: 'REFUSED', error });
      return true;
    }
    const dueAt = new Date(Date.now() + (result.afterMs ?? Math.min(2 ** attempts * 500, LONGEST_WAIT_MS)));
    await updateRecord(deliveries, delivery, { attempts, error, dueAt });
    // A little late, since the database's clock starts the job and ours judges the row.
    await this.jobs.enqueue(OUTBOX_QUEUE, address, new Date(dueAt.getTime() + 250));
    return false;
  }

  private async send(
    { channel: name, recipient, notificationId: id }: DeliveryEntity,
    signal: AbortSignal,
  ): Promise<SendResult> {
    const channel = this.channels.get(name);
    if (!channel || !(await channel.recipients()).includes(recipient)) {
      return { outcome: 'refused', error: 'The recipient has been removed.' };
    }
    const notification = await this.database.repository(NotificationEntity).findOneByOrFail({ id });
    return channel
      .send(recipient, notification, signal)
      .catch((error: unknown) => ({ outcome: 'later', error: messageOf(error) }));
  }
}
