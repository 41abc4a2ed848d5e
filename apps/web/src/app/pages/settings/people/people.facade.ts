import { computed, inject, Injectable, signal } from '@angular/core';
import type { PersonRole, PersonStatus } from '@countersign/api';
import { Ban, CircleCheck, CircleDashed } from 'lucide';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { MeFacade } from '../../../data/me.facade';
import { PERSON_ROLES } from '../../../data/person-roles';
import type { Status } from '../../../ui/status';
import { Toasts } from '../../../ui/toasts';
import {
  DisablePersonDocument,
  EnablePersonDocument,
  InvitePersonDocument,
  PeopleDocument,
  ResetPasswordDocument,
  SetPersonRoleDocument,
} from '../../../widgets/account/accounts.generated';

const STATUSES: Record<PersonStatus, Status> = {
  INVITED: { label: 'Invited', tone: 'neutral', icon: CircleDashed },
  ACTIVE: { label: 'Active', tone: 'success', icon: CircleCheck },
  DISABLED: { label: 'Disabled', tone: 'warning', icon: Ban },
};

/** A person, as the page showed them. */
export interface SeenPerson {
  name: string;
  version: string;
}

@Injectable()
export class PeopleFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly account = inject(MeFacade);
  private readonly query = liveQuery(
    PeopleDocument,
    () => (this.account.me()?.role === 'ADMIN' ? {} : undefined),
    () => [{ kind: 'person' }],
  );
  private readonly latestLink = signal<{ link: string; person: { name: string } } | undefined>(undefined);

  readonly state: LoadState = this.query;
  readonly isBarred = computed(() => this.account.lacks('ADMIN'));
  readonly handOver = this.latestLink.asReadonly();
  readonly people = computed(() =>
    this.query.data()?.people.map(({ status, ...person }) => ({
      ...person,
      status: STATUSES[status],
      isDisabled: status === 'DISABLED',
      isMe: person.name === this.account.me()?.name,
    })),
  );

  readonly reset = command(async ({ name, version }: SeenPerson) => {
    this.latestLink.set(
      (await this.client.request(ResetPasswordDocument, { input: { name, version } })).resetPassword,
    );
  });

  readonly setRole = command(async ({ name, version }: SeenPerson, role: PersonRole) => {
    await this.client.request(SetPersonRoleDocument, { input: { name, version, role } });
    this.toasts.show(`${name} is ${PERSON_ROLES[role].phrase} now.`);
  });

  readonly enable = command(({ name, version }: SeenPerson) =>
    this.client.request(EnablePersonDocument, { input: { name, version } }),
  );

  async invite(name: string, role: PersonRole): Promise<void> {
    const { invitePerson } = await this.client.request(InvitePersonDocument, { input: { name, role } });
    this.latestLink.set(invitePerson);
  }

  async disable({ name, version }: SeenPerson): Promise<void> {
    await this.client.request(DisablePersonDocument, { input: { name, version } });
    if (this.latestLink()?.person.name === name) this.latestLink.set(undefined);
  }
}
