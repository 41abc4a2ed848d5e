import { Component, inject, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { PASSWORD_HINT } from './new-password';
import { OwnAccountFacade } from './own-account.facade';

@Component({
  selector: 'cs-password-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    <cs-form-dialog
      heading="Change your password"
      submitLabel="Change it"
      least="VIEWER"
      [action]="change"
      (closed)="closed.emit()"
    >
      <label csField="Current password">
        <input class="input" type="password" required autocomplete="current-password" [(ngModel)]="current" />
      </label>
      <label csField="New password" [hint]="hint">
        <input class="input" type="password" required autocomplete="new-password" [(ngModel)]="password" />
      </label>
      <label csField="Repeat it">
        <input class="input" type="password" required autocomplete="new-password" [(ngModel)]="again" />
      </label>
    </cs-form-dialog>
  `,
})
export class PasswordDialog {
  readonly closed = output();
  private readonly facade = inject(OwnAccountFacade);
  protected readonly hint = PASSWORD_HINT;
  protected readonly current = signal('');
  protected readonly password = signal('');
  protected readonly again = signal('');
  protected readonly change = (): Promise<void> =>
    this.facade.changePassword(this.current(), this.password(), this.again());
}
