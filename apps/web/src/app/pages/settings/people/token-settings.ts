import { Component, inject, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Ticket } from 'lucide';
import { Copyable } from '../../../ui/copyable';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { LoadStatus } from '../../../ui/load-status';
import { RelativeTime } from '../../../ui/relative-time';
import { OwnAccountFacade } from '../../../widgets/account/own-account.facade';
import { PasswordDialog } from '../../../widgets/account/password-dialog';

@Component({
  selector: 'cs-token-settings',
  imports: [
    Copyable,
    EmptyState,
    ErrorMessage,
    Field,
    FormDialog,
    FormsModule,
    LoadStatus,
    PasswordDialog,
    RelativeTime,
  ],
  providers: [OwnAccountFacade],
  templateUrl: './token-settings.html',
  host: { class: 'stack' },
})
export class TokenSettings {
  protected readonly facade = inject(OwnAccountFacade);
  protected readonly icon = Ticket;
  protected readonly dialog = signal<'token' | 'password' | undefined>(undefined);
  protected readonly name = signal('');
  protected readonly days = signal<number | null>(null);

  protected readonly create = async (): Promise<void> => {
    await this.facade.createToken(this.name(), this.days());
    this.name.set('');
  };
}
