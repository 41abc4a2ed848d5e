import { Component, inject, input, output } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Dialog } from '../../../ui/dialog';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { UndoDialogFacade } from './undo.facade';

@Component({
  selector: 'cs-undo-dialog',
  imports: [Dialog, ErrorMessage, LoadStatus, Notice, RouterLink],
  providers: [UndoDialogFacade],
  template: `
    <cs-dialog heading="Undo this session" [subject]="subject()" (closed)="closed.emit()">
      <div class="stack">
        <cs-load-status [state]="facade.state" />
        @if (facade.preview(); as preview) {
          <p>
            A new session takes the change back. It lands on <code>{{ preview.branch }}</code> only after its
            checks and your approval, and can itself be undone.
          </p>
          @if (preview.dependents.length > 0) {
            <h3>Later work that may depend on it</h3>
            <ul class="card rows">
              @for (later of preview.dependents; track later.id) {
                <li class="user-text">
                  @if (later.sessionId) {
                    <a [routerLink]="['/sessions', later.sessionId]" (click)="closed.emit()">{{
                      later.subject
                    }}</a>
                  } @else {
                    <span>{{ later.subject }}</span>
                  }
                  <p class="muted small mono">{{ later.paths }}</p>
                </li>
              }
            </ul>
          } @else {
            <p class="muted">No later work has changed the same files.</p>
          }
          @if (preview.conflicts) {
            <cs-notice tone="warning"
              >It will conflict in {{ preview.conflicts }}. You can resolve that in its workspace.</cs-notice
            >
          }
          <cs-error-message [error]="facade.start.error()" />
          <div class="cluster">
            <button
              type="button"
              class="button primary"
              [disabled]="facade.start.pending()"
              (click)="start()"
            >
              Prepare the undo
            </button>
          </div>
        }
      </div>
    </cs-dialog>
  `,
})
export class UndoDialog {
  readonly subject = input<string>();
  readonly closed = output();
  protected readonly facade = inject(UndoDialogFacade);

  protected async start(): Promise<void> {
    if (await this.facade.start.run()) this.closed.emit();
  }
}
