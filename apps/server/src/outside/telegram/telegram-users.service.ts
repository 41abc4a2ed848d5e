import { randomBytes } from 'node:crypto';
import { CountersignError } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { PeopleService, PERSON_RESTRICTED } from '../../base/accounts/people.service';
import { currentActor, type Actor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { digest } from '../../platform/digest';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { NotificationsService } from '../notifications/notifications.service';
import { Outbox } from '../notifications/outbox';
import { TelegramUserEntity } from './telegram-user.entity';
import type { TelegramPairing, TelegramUser } from './telegram.model';

export const CHANNEL = 'telegram';
export const TELEGRAM: Aggregate = { kind: 'telegram', id: '00000000-0000-0000-0000-000000000000' };

const CODE_LIFETIME_MS = 10 * 60_000;

/** Who the bot listens to. */
@Injectable()
export class TelegramUsersService implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly people: PeopleService,
    private readonly notifications: NotificationsService,
    private readonly outbox: Outbox,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(PERSON_RESTRICTED, ({ id: personId }) =>
      this.journal.withLock(TELEGRAM, async () => {
        await this.database.query('DELETE FROM telegram_pairings WHERE person_id = $1', [personId]);
        for (const { telegramId } of await this.database.repository(TelegramUserEntity).findBy({ personId }))
          await this.unpair(telegramId);
      }),
    );
  }

  /** Anyone can choose their name in Telegram, so only the pairing says which account is theirs. */
  async actorFor(telegramId: string, name: string): Promise<Actor> {
    const paired = await this.database.repository(TelegramUserEntity).findOneBy({ telegramId });
    if (!paired?.personId) return { kind: 'person', name: `${name} (Telegram ${telegramId})` };
    const person = await this.people.byId(paired.personId);
    return { kind: 'person', name: person.name, personId: person.id };
  }

  /** No one while the bot is not set up. */
  async list(): Promise<TelegramUser[]> {
    const { telegram } = this.config.settings;
    if (!telegram) return [];
    const paired = await this.database.repository(TelegramUserEntity).find({ order: { position: 'ASC' } });
    const listed = telegram.allowedUsers.map(String);
    return [
      ...listed.map((id) => ({ id, name: null, paired: false })),
      ...paired
        .filter((user) => !listed.includes(user.telegramId))
        .map(({ telegramId: id, name }) => ({ id, name, paired: true })),
    ];
  }

  async isAllowed(telegramId: number): Promise<boolean> {
    return (await this.list()).some(({ id }) => id === String(telegramId));
  }

  async createPairing(): Promise<TelegramPairing> {
    if (!this.config.settings.telegram) {
      throw new CountersignError(
        'BAD_INPUT',
        'No bot is set up. Add `telegram: { tokenEnv: TELEGRAM_BOT_TOKEN }` to config.yml first.',
      );
    }
    const pairing = {
      code: randomBytes(8).toString('hex'),
      expiresAt: new Date(Date.now() + CODE_LIFETIME_MS),
    };
    await this.journal.withLock(TELEGRAM, async () => {
      const { personId = null } = currentActor();
      await this.database.query('DELETE FROM telegram_pairings WHERE person_id IS NOT DISTINCT FROM $1', [
        personId,
      ]);
      await this.database.query('INSERT INTO telegram_pairings VALUES ($1, $2, $3)', [
        digest(pairing.code),
        pairing.expiresAt,
        personId,
      ]);
      await this.journal.record(TELEGRAM, { type: 'telegram.code_made', summary: 'Made a pairing code.' });
    });
    return pairing;
  }

  /** False when the code is wrong, used or expired. A new user gets the questions that wait. */
  pair(code: string, telegramId: string, name: string): Promise<boolean> {
    return this.journal.withLock(TELEGRAM, async () => {
      const [used] = await this.database.query<{ personId: string | null }>(
        'DELETE FROM telegram_pairings WHERE code_digest = $1 AND expires_at > $2 RETURNING person_id AS "personId"',
        [digest(code.trim().toLowerCase()), new Date()],
      );
      if (!used) return false;
      const users = this.database.repository(TelegramUserEntity);
      await users.delete({ telegramId });
      await insertRecord(users, { ...used, telegramId, name: this.redaction.text(name) });
      await this.journal.record(TELEGRAM, {
        type: 'telegram.paired',
        summary: `Paired ${name}.`,
        data: { ...used, telegramId },
      });
      for (const id of await this.notifications.ofOpenQuestions())
        await this.outbox.deliver(id, { channel: CHANNEL, recipient: telegramId });
      return true;
    });
  }

  unpair(telegramId: string): Promise<void> {
    return this.journal.withLock(TELEGRAM, async () => {
      const { affected } = await this.database.repository(TelegramUserEntity).delete({ telegramId });
      if (!affected) {
        throw new CountersignError(
          'NOT_FOUND',
          `User ${telegramId} is not paired. To remove one of allowedUsers, edit config.yml.`,
        );
      }
      await this.journal.record(TELEGRAM, {
        type: 'telegram.unpaired',
        summary: `Unpaired user ${telegramId}.`,
        data: { telegramId },
      });
    });
  }
}
