import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { SessionStatus } from '@countersign/api';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import type { SessionView } from '../session-view';
import { SessionActionsFacade } from './session-actions.facade';

@Component({
  selector: 'cs-finalize-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    <cs-form-dialog
      heading="Finalize this session"
      submitLabel="Finalize"
      [subject]="session().subject"
      [draftScope]="session().id"
      [action]="send"
      (closed)="actions.closeDialog()"
    >
      <p>The session ends for good, without landing. Completed work rests on a branch.</p>
      <label csField="Status">
        <select class="input" [(ngModel)]="status">
          <option value="COMPLETED">Completed</option>
          <option value="FAILED">Failed</option>
          <option value="CANCELLED">Cancelled</option>
        </select>
      </label>
      <label csField="Summary (optional)"><textarea class="input" [(ngModel)]="summary"></textarea></label>
    </cs-form-dialog>
  `,
})
export class FinalizeDialog {
  readonly session = input.required<SessionView>();
  protected readonly actions = inject(SessionActionsFacade);
  protected readonly status = signal<SessionStatus>('COMPLETED');
  protected readonly summary = signal('');
  protected readonly send = (): Promise<void> =>
    this.actions.finalize(this.session(), this.status(), this.summary());
}
