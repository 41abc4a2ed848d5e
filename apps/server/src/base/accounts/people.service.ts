import {
  CountersignError,
  isPersonName,
  normalPersonName,
  PERSON_ROLE_WORDS,
  requirePersonName,
  truncate,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { Repository } from 'typeorm';
import { currentActor } from '../../platform/auth/actor';
import { PERSON_KIND } from '../../platform/auth/socket-access';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { ServerAddress } from '../../platform/http/server-address';
import type { EventType, NewEvent } from '../../platform/journal/events';
import { INSTALLATION, Journal } from '../../platform/journal/journal';
import type { Aggregate, Locked } from '../../platform/journal/lock';
import { requireVersion } from '../../platform/versions';
import { CredentialsService } from './credentials.service';
import { PersonEntity, versionOfPerson } from './person.entity';
import type { Invitation, PersonInput, PersonRoleInput } from './person.model';

/** The person can no longer change anything, so neither can whatever acts for them. */
export const PERSON_RESTRICTED = ['person.disabled', 'person.made_viewer'] as const;

export function personAggregate(id: string): Aggregate {
  return { kind: PERSON_KIND, id };
}

@Injectable()
export class PeopleService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly address: ServerAddress,
    private readonly credentials: CredentialsService,
  ) {}

  list(): Promise<PersonEntity[]> {
    return this.people.find({ order: { name: 'ASC' } });
  }

  exist(): Promise<boolean> {
    return this.people.exists();
  }

  byId(id: string): Promise<PersonEntity> {
    return this.people.findOneByOrFail({ id });
  }

  async find(typed: string): Promise<PersonEntity | null> {
    const name = normalPersonName(typed);
    return isPersonName(name) ? this.people.findOneBy({ name }) : null;
  }

  async get(name: string): Promise<PersonEntity> {
    const person = await this.find(name);
    if (person) return person;
    const message = `No one is named "${truncate(name, 64)}". List the people with \`countersign user list\`.`;
    throw new CountersignError('NOT_FOUND', message);
  }

  withLock<T>(id: string, work: (person: Locked<PersonEntity>) => Promise<T>): Promise<T> {
    return this.journal.withLock(personAggregate(id), async (lock) => work(lock.guard(await this.byId(id))));
  }

  async change(
    person: Locked<PersonEntity>,
    changes: Partial<PersonEntity>,
    event: NewEvent<EventType<'person' | 'token'>>,
  ): Promise<PersonEntity> {
    await updateRecord(this.people, person, changes);
    await this.journal.record(personAggregate(person.id), event);
    return person;
  }

  invite({ role, ...input }: PersonRoleInput): Promise<Invitation> {
    const name = requirePersonName(input.name);
    return this.journal.withLock(INSTALLATION, async () => {
      if (await this.find(name)) {
        const message = `${name} has an account already. For a new link, run \`countersign user reset ${name}\`.`;
        throw new CountersignError('CONFLICT', message);
      }
      const summary = `Invited ${name} as ${PERSON_ROLE_WORDS[role]}.`;
      const person = await insertRecord(this.people, { name, role });
      return this.withLock(person.id, (locked) =>
        this.newInvitation(locked, { type: 'person.invited', summary, data: { role } }),
      );
    });
  }

  /** The present password works until the link is used. */
  reset(input: PersonInput): Promise<Invitation> {
    return this.withSeen(input, (person) => {
      if (person.disabledAt !== null) {
        const message = `${person.name} is disabled. First run \`countersign user enable ${person.name}\`.`;
        throw new CountersignError('CONFLICT', message);
      }
      const summary = `Made a link that sets the password of ${person.name}.`;
      return this.newInvitation(person, { type: 'person.reset', summary });
    });
  }

  setRole({ role, ...input }: PersonRoleInput): Promise<PersonEntity> {
    return this.withAnother(input, 'change your own role', async (person) => {
      if (person.role === role) return person;
      const type = role === 'VIEWER' ? 'person.made_viewer' : 'person.role_changed';
      const summary = `Made ${person.name} ${PERSON_ROLE_WORDS[role]}.`;
      return this.change(person, { role }, { type, summary, data: { role } });
    });
  }

  disable(input: PersonInput): Promise<PersonEntity> {
    return this.withAnother(input, 'disable yourself', async (person) => {
      if (person.disabledAt !== null) return person;
      await this.credentials.end({ personId: person.id });
      const event = { type: 'person.disabled', summary: `Disabled ${person.name}.` } as const;
      return this.change(person, { disabledAt: new Date() }, event);
    });
  }

  enable(input: PersonInput): Promise<PersonEntity> {
    return this.withSeen(input, async (person) => {
      if (person.disabledAt === null) return person;
      const event = { type: 'person.enabled', summary: `Enabled ${person.name}.` } as const;
      return this.change(person, { disabledAt: null }, event);
    });
  }

  /** So that no admin locks themselves out. */
  private withAnother<T>(
    input: PersonInput,
    what: string,
    work: (person: Locked<PersonEntity>) => Promise<T>,
  ): Promise<T> {
    return this.withSeen(input, (person) => {
      if (person.id !== currentActor().personId) return work(person);
      throw new CountersignError('CONFLICT', `You cannot ${what}. Ask another admin, or the operator.`);
    });
  }

  private async withSeen<T>(
    { name, version }: PersonInput,
    work: (person: Locked<PersonEntity>) => Promise<T>,
  ): Promise<T> {
    return this.withLock((await this.get(name)).id, (person) => {
      requireVersion(`The account of ${person.name}`, versionOfPerson(person), version);
      return work(person);
    });
  }

  private async newInvitation(
    person: Locked<PersonEntity>,
    event: NewEvent<EventType<'person' | 'token'>>,
  ): Promise<Invitation> {
    await this.credentials.end({ personId: person.id, kind: 'INVITATION' });
    const { secret, credential } = await this.credentials.issue('INVITATION', person);
    await this.journal.record(personAggregate(person.id), event);
    // A browser sends no fragment, so the code stays out of a proxy's log.
    const link = `${this.address.publicUrl}/invitation#${secret}`;
    return { person, link, expiresAt: credential.expiresAt };
  }

  private get people(): Repository<PersonEntity> {
    return this.database.repository(PersonEntity);
  }
}
