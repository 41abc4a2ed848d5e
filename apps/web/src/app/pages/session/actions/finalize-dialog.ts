import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { SessionStatus } from '@countersign/api';
import { Dialog } from '../../../ui/dialog';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { OnlyFor } from '../../../ui/only-for';
import { SessionActionsFacade } from './session-actions.facade';

@Component({
  selector: 'cs-finalize-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule, OnlyFor],
  template: `
    <cs-dialog #dialog heading="Finalize this session" (closed)="actions.closeDialog()">
      <form class="stack" (ngSubmit)="submit(dialog)">
        <p class="muted">The session ends without landing. Completed work rests on a branch.</p>
        <label csField="Status">
          <select class="input" name="status" [(ngModel)]="status">
            <option value="COMPLETED">Completed</option>
            <option value="FAILED">Failed</option>
            <option value="CANCELLED">Cancelled</option>
          </select>
        </label>
        <label csField="Summary (optional)">
          <textarea class="input" name="summary" [(ngModel)]="summary"></textarea>
        </label>
        <cs-error-message [error]="actions.finalize.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <cs-only-for>
            <button type="submit" class="button primary" [disabled]="actions.finalize.pending()">
              Finalize
            </button>
          </cs-only-for>
        </div>
      </form>
    </cs-dialog>
  `,
})
export class FinalizeDialog {
  readonly sessionId = input.required<string>();
  protected readonly actions = inject(SessionActionsFacade);
  protected readonly status = signal<SessionStatus>('COMPLETED');
  protected readonly summary = signal('');

  protected async submit(dialog: Dialog): Promise<void> {
    if (await this.actions.finalize.run(this.sessionId(), this.status(), this.summary())) dialog.close();
  }
}
