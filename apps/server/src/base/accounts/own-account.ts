import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { currentActor } from '../../platform/auth/actor';
import type { Locked } from '../../platform/journal/lock';
import { CredentialsService } from './credentials.service';
import { PeopleService } from './people.service';
import type { PersonEntity } from './person.entity';
import type { Me } from './person.model';

/** The account of whoever is calling. */
@Injectable()
export class OwnAccount {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly people: PeopleService,
  ) {}

  async describe(): Promise<Me> {
    const { name, role = 'VIEWER', personId } = currentActor();
    const hasAccount = personId !== undefined;
    return { name, role, hasAccount, isTeam: hasAccount || (await this.people.exist()) };
  }

  get(): Promise<PersonEntity> {
    return this.people.byId(caller().personId);
  }

  /** A request that was under way when its token or cookie ended must not leave a new one behind. */
  withLock<T>(work: (person: Locked<PersonEntity>, credentialId: string) => Promise<T>): Promise<T> {
    const { personId, credentialId } = caller();
    return this.people.withLock(personId, async (person) => {
      if (await this.credentials.rows.existsBy({ id: credentialId })) return work(person, credentialId);
      throw new CountersignError('FORBIDDEN', 'You have been signed out. Sign in again.');
    });
  }
}

function caller(): { personId: string; credentialId: string } {
  const { personId, credentialId } = currentActor();
  if (personId !== undefined && credentialId !== undefined) return { personId, credentialId };
  throw new CountersignError(
    'BAD_INPUT',
    'The operator has no account. Make yourself one with `countersign user invite NAME --role admin`, and sign in with it.',
  );
}
