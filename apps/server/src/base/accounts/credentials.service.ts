import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LessThan, type FindOptionsWhere, type Repository } from 'typeorm';
import type { Actor } from '../../platform/auth/actor';
import { Authenticator, COOKIE_LIFETIME_MS, LINK_LIFETIME_MS } from '../../platform/auth/authenticator';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { digest } from '../../platform/digest';
import type { Locked } from '../../platform/journal/lock';
import { CredentialEntity, PersonEntity, type CredentialKind } from './person.entity';

export const DAY_MS = 24 * 3_600_000;
const LAST_USE_PRECISION_MS = 60_000;

/** Redaction knows a secret by its first three characters. */
const KINDS: Record<CredentialKind, { prefix: string; lifetimeMs: number | null }> = {
  TOKEN: { prefix: 'cs_user_', lifetimeMs: null },
  COOKIE: { prefix: 'cs_cookie_', lifetimeMs: COOKIE_LIFETIME_MS },
  LINK: { prefix: 'cs_link_', lifetimeMs: LINK_LIFETIME_MS },
  INVITATION: { prefix: 'cs_invite_', lifetimeMs: 7 * DAY_MS },
};

export interface Held {
  person: PersonEntity;
  credential: CredentialEntity;
}

export function actorOf({ id, name, role }: PersonEntity, credentialId?: string): Actor {
  return { kind: 'person', name, role, personId: id, credentialId };
}

/** Nothing is cached, so a change of role or a revocation holds on every server at once. */
@Injectable()
export class CredentialsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly authenticator: Authenticator,
  ) {}

  onModuleInit(): void {
    this.authenticator.recognize((token) => this.identify('TOKEN', token));
    this.authenticator.recognizeCookie((cookie) => this.identify('COOKIE', cookie));
  }

  get rows(): Repository<CredentialEntity> {
    return this.database.repository(CredentialEntity);
  }

  async issue(
    kind: CredentialKind,
    { id: personId }: Locked<PersonEntity>,
    values: Partial<Pick<CredentialEntity, 'name' | 'parentId' | 'expiresAt'>> = {},
  ): Promise<{ secret: string; credential: CredentialEntity }> {
    const { prefix, lifetimeMs } = KINDS[kind];
    const secret = prefix + randomBytes(24).toString('hex');
    // An expired token stays in its owner's list, where it explains a script that has stopped.
    if (kind !== 'TOKEN') await this.end({ personId, kind, expiresAt: LessThan(new Date()) });
    const expiresAt = lifetimeMs === null ? null : new Date(Date.now() + lifetimeMs);
    const row = { expiresAt, ...values, kind, personId, digest: digest(secret) };
    return { secret, credential: await insertRecord(this.rows, row) };
  }

  /** Null unless it works now. */
  async find(kind: CredentialKind, secret: string): Promise<Held | null> {
    if (!secret.startsWith(KINDS[kind].prefix)) return null;
    const credential = await this.rows.findOneBy({ kind, digest: digest(secret) });
    if (!credential || (credential.expiresAt !== null && credential.expiresAt <= new Date())) return null;
    const person = await this.database.repository(PersonEntity).findOneByOrFail({ id: credential.personId });
    return person.disabledAt === null ? { person, credential } : null;
  }

  /** Open sockets close with the journal entry that the caller records on the person. */
  async end(where: FindOptionsWhere<CredentialEntity> & { personId: string }): Promise<void> {
    await this.rows.delete(where);
  }

  private async identify(kind: CredentialKind, secret: string): Promise<Actor | null> {
    const held = await this.find(kind, secret);
    if (!held) return null;
    const { id, lastUsedAt } = held.credential;
    if (Date.now() - (lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS)
      await this.rows.update({ id }, { lastUsedAt: new Date() });
    return actorOf(held.person, id);
  }
}
