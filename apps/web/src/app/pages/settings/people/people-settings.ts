import { Component, inject, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { PersonRole } from '@countersign/api';
import { Users } from 'lucide';
import { PERSON_ROLES } from '../../../data/person-roles';
import { Copyable } from '../../../ui/copyable';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { LoadStatus } from '../../../ui/load-status';
import { StatusBadge } from '../../../ui/status-badge';
import { PeopleFacade, type SeenPerson } from './people.facade';

@Component({
  selector: 'cs-people-settings',
  imports: [Copyable, EmptyState, ErrorMessage, Field, FormDialog, FormsModule, LoadStatus, StatusBadge],
  providers: [PeopleFacade],
  templateUrl: './people-settings.html',
  host: { class: 'stack' },
  styles: `
    li select.input {
      width: auto;
    }
    li strong {
      flex-basis: 160px;
    }
  `,
})
export class PeopleSettings {
  protected readonly facade = inject(PeopleFacade);
  protected readonly icon = Users;
  protected readonly roles = PERSON_ROLES;
  protected readonly choices = Object.entries(PERSON_ROLES).map(([value, { label }]) => ({ value, label }));
  protected readonly inviting = signal(false);
  protected readonly disabling = signal<SeenPerson | undefined>(undefined);
  protected readonly name = signal('');
  protected readonly role = signal<PersonRole>('APPROVER');

  protected readonly invite = async (): Promise<void> => {
    await this.facade.invite(this.name(), this.role());
    this.name.set('');
  };

  protected disable(person: SeenPerson): () => Promise<void> {
    return () => this.facade.disable(person);
  }

  protected async changeRole(
    person: SeenPerson & { role: PersonRole },
    select: HTMLSelectElement,
  ): Promise<void> {
    if (await this.facade.setRole.run(person, select.value as PersonRole)) return;
    select.value = this.facade.people()?.find(({ name }) => name === person.name)?.role ?? person.role;
  }
}
