import { Component, inject } from '@angular/core';
import { Confirmations } from './confirmations';
import { Dialog } from './dialog';

@Component({
  selector: 'cs-confirmation-outlet',
  imports: [Dialog],
  template: `
    @if (confirmations.current(); as asked) {
      <cs-dialog
        #dialog
        [heading]="asked.heading"
        [subject]="asked.subject"
        (closed)="confirmations.answer(false)"
      >
        <div class="stack">
          <p class="user-text" [textContent]="asked.consequence"></p>
          <div class="form-actions">
            <button type="button" class="button" (click)="dialog.close()">Cancel</button>
            <button
              type="button"
              class="button"
              [class]="asked.emphasis ?? 'danger'"
              (click)="asked.resolve(true); dialog.close()"
            >
              {{ asked.confirmLabel }}
            </button>
          </div>
        </div>
      </cs-dialog>
    }
  `,
})
export class ConfirmationOutlet {
  protected readonly confirmations = inject(Confirmations);
}
