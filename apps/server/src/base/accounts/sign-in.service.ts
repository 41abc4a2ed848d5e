import { CountersignError, normalPersonName, requireSoundPassword } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Not } from 'typeorm';
import { actAs, currentActor, OPERATOR } from '../../platform/auth/actor';
import { Authenticator } from '../../platform/auth/authenticator';
import { OPERATOR_ID } from '../../platform/auth/socket-access';
import { ServerAddress } from '../../platform/http/server-address';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { actorOf, CredentialsService, type Held } from './credentials.service';
import { OwnAccount } from './own-account';
import { hashPassword, verifyPassword } from './passwords';
import { PeopleService, personAggregate } from './people.service';
import type { PersonEntity } from './person.entity';
import type { ChangePasswordInput } from './person.model';
import { SignInLimits } from './sign-in-limits';

const SIGNED_OUT = { type: 'person.signed_out', summary: 'Signed out.' } as const;

/** The ways to a cookie: a password, an invitation, and a link from someone who is signed in. */
@Injectable()
export class SignInService {
  constructor(
    private readonly address: ServerAddress,
    private readonly authenticator: Authenticator,
    private readonly credentials: CredentialsService,
    private readonly people: PeopleService,
    private readonly own: OwnAccount,
    private readonly limits: SignInLimits,
    private readonly journal: Journal,
  ) {}

  /** The cookie's value. Null says nothing of what was wrong. */
  async withPassword(name: string, password: string, address: string): Promise<string | null> {
    const person = await this.people.find(name);
    const hash = person?.disabledAt === null ? person.passwordHash : null;
    const guess = (): Promise<boolean> => verifyPassword(password, hash);
    if (!(await this.limits.attempt(normalPersonName(name), address, guess)) || !person) return null;
    return this.people.withLock(person.id, async (present) =>
      present.disabledAt === null && present.passwordHash === hash
        ? this.newCookie(present, `Signed in from ${address}.`)
        : null,
    );
  }

  /** It signs in whoever asked for it, and ends with the token that they asked with. */
  async createLink(path: string): Promise<string> {
    const code =
      currentActor().personId === undefined
        ? this.authenticator.signInCode()
        : await this.own.withLock(
            async (person, parentId) => (await this.credentials.issue('LINK', person, { parentId })).secret,
          );
    const query = new URLSearchParams({ code });
    if (path !== '/') query.set('next', path);
    return `${this.address.publicUrl}/sign-in?${query.toString()}`;
  }

  /** The cookie's value, or null when the code is wrong or has ended. */
  async withLink(code: string): Promise<string | null> {
    const link = await this.credentials.find('LINK', code);
    if (!link) return this.authenticator.redeem(code);
    return this.people.withLock(link.person.id, async (person) =>
      (await this.credentials.find('LINK', code))
        ? this.newCookie(person, 'Signed in with a link.', link.credential.parentId)
        : null,
    );
  }

  async invitation(code: string): Promise<Held> {
    const held = await this.credentials.find('INVITATION', code);
    if (held) return held;
    const message = 'This link is wrong, was used, or has expired. Ask an admin for a new one.';
    throw new CountersignError('NOT_FOUND', message);
  }

  /** Sets the password and signs out every other browser. Gives the cookie's value. */
  async withInvitation(code: string, password: string): Promise<string> {
    const { id, name } = (await this.invitation(code)).person;
    requireSoundPassword(password, name);
    const passwordHash = await hashPassword(password);
    return this.people.withLock(id, async (person) => {
      await this.invitation(code);
      await this.credentials.end({ personId: id, kind: Not('TOKEN') });
      const event = { type: 'person.password_set', summary: 'Set a password, with a link.' } as const;
      await actAs(actorOf(person), () => this.people.change(person, { passwordHash }, event));
      return (await this.credentials.issue('COOKIE', person)).secret;
    });
  }

  async changePassword({ currentPassword, newPassword }: ChangePasswordInput): Promise<void> {
    const { id, name, passwordHash: present } = await this.own.get();
    requireSoundPassword(newPassword, name);
    if (!(await this.limits.attempt(name, id, () => verifyPassword(currentPassword, present)))) {
      const message = 'That is not your current password. Try again, or ask an admin for a new link.';
      throw new CountersignError('BAD_INPUT', message);
    }
    const passwordHash = await hashPassword(newPassword);
    await this.own.withLock(async (person, credentialId) => {
      await this.credentials.end({ personId: id, kind: Not('TOKEN'), id: Not(credentialId) });
      const event = { type: 'person.password_set', summary: 'Changed the password.' } as const;
      await this.people.change(person, { passwordHash }, event);
    });
  }

  async signOut(cookie: string): Promise<void> {
    const held = await this.credentials.find('COOKIE', cookie);
    if (!held) return this.signOutOperator(cookie);
    await this.people.withLock(held.person.id, async (person) => {
      await this.credentials.end({ personId: person.id, id: held.credential.id });
      await actAs(actorOf(person), () => this.people.change(person, {}, SIGNED_OUT));
    });
  }

  private async signOutOperator(cookie: string): Promise<void> {
    if (await this.authenticator.endCookie(cookie))
      await actAs(OPERATOR, () => this.journal.record(personAggregate(OPERATOR_ID), SIGNED_OUT));
  }

  private async newCookie(
    person: Locked<PersonEntity>,
    summary: string,
    parentId: string | null = null,
  ): Promise<string> {
    await actAs(actorOf(person), () => this.people.change(person, {}, { type: 'person.signed_in', summary }));
    return (await this.credentials.issue('COOKIE', person, { parentId })).secret;
  }
}
