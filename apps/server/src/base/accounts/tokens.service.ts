import { CountersignError, roleCovers, titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { currentActor } from '../../platform/auth/actor';
import { requireRole } from '../../platform/auth/needs';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { requireBetween, requireText } from '../../platform/input';
import { Redaction } from '../../platform/redaction';
import { CredentialsService, DAY_MS } from './credentials.service';
import { OwnAccount } from './own-account';
import { PeopleService } from './people.service';
import type { CredentialEntity } from './person.entity';
import type { ApiToken, CreateApiTokenInput, NewApiToken } from './token.model';

@Injectable()
export class TokensService {
  constructor(
    private readonly redaction: Redaction,
    private readonly credentials: CredentialsService,
    private readonly people: PeopleService,
    private readonly own: OwnAccount,
  ) {}

  async list(ofEveryone: boolean): Promise<ApiToken[]> {
    const actor = currentActor();
    if (ofEveryone) requireRole(actor, 'ADMIN');
    else if (actor.personId === undefined) return [];
    const where = { kind: 'TOKEN', ...(!ofEveryone && { personId: actor.personId }) } as const;
    const names = new Map((await this.people.list()).map(({ id, name }) => [id, name]));
    const tokens = await this.credentials.rows.find({ where, order: { position: 'DESC' } });
    return tokens.map((token) => toModel(token, names.get(token.personId) ?? ''));
  }

  create({ days = null, ...input }: CreateApiTokenInput): Promise<NewApiToken> {
    const typed = requireText(input.name, 'name', 'Say what the token is for, such as "laptop".');
    const name = titleOf(this.redaction.text(typed));
    const expiresAt =
      days === null ? null : new Date(Date.now() + requireBetween(days, 'days', 1, 3650) * DAY_MS);
    return this.own.withLock(async (person) => {
      const { secret, credential } = await this.credentials.issue('TOKEN', person, { name, expiresAt });
      const data = { tokenId: credential.id };
      await this.people.change(
        person,
        {},
        { type: 'token.created', summary: `Made the token ${name}.`, data },
      );
      return { secret, token: toModel(credential, person.name) };
    });
  }

  async revoke(tokenId: string): Promise<ApiToken> {
    const { personId, role } = currentActor();
    const token =
      (await findByPrefix(this.credentials.rows, tokenId, { kind: 'TOKEN' })) ??
      notFound('token', tokenId, 'List them with `countersign token list`.');
    if (token.personId !== personId && !roleCovers(role, 'ADMIN'))
      throw new CountersignError('FORBIDDEN', 'That token is another person’s. Ask them, or an admin.');
    return this.people.withLock(token.personId, async (person) => {
      const model = toModel(token, person.name);
      await this.credentials.end({ personId: person.id, id: token.id });
      const summary = `Revoked the token ${model.name}.`;
      await this.people.change(person, {}, { type: 'token.revoked', summary, data: { tokenId: token.id } });
      return model;
    });
  }
}

function toModel({ id, createdAt, name, expiresAt, lastUsedAt }: CredentialEntity, owner: string): ApiToken {
  return { id, createdAt, name: name ?? '', owner, expiresAt, lastUsedAt };
}
