import { Component, inject, input, linkedSignal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { MeFacade } from '../../../data/me.facade';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { Notice } from '../../../ui/notice';
import { LagNotice } from '../../../widgets/target/lag-notice';
import type { SessionView } from '../session-view';
import { UpkeepFacade } from './upkeep.facade';

/** What is amiss with a session's target or its store, and the dialogs that retarget and delete it. */
@Component({
  selector: 'cs-session-upkeep',
  imports: [ErrorMessage, Field, FormDialog, FormsModule, LagNotice, Notice],
  template: `
    <cs-lag-notice [lag]="session().upkeep.lag" />
    @if (session().upkeep.isDamaged) {
      <cs-notice tone="danger">
        This session is damaged: some of its files can no longer be read, so its diff is not shown.
        @if (!account.lacks('APPROVER')) {
          <button
            type="button"
            class="button"
            [disabled]="facade.repair.pending()"
            (click)="facade.repair.run(session().id)"
          >
            Repair
          </button>
        }
      </cs-notice>
      <cs-error-message [error]="facade.repair.error()" />
    }
    @if (facade.dialog(); as asked) {
      @if (asked.name === 'target') {
        <cs-form-dialog
          heading="Change the target branch"
          submitLabel="Change target"
          [subject]="asked.session.subject"
          [action]="confirm"
          (closed)="facade.dialog.set(undefined)"
        >
          <label
            csField="Target branch"
            hint="That branch's rules then judge it, and it needs a new approval."
          >
            <input class="input" required autocomplete="off" spellcheck="false" [(ngModel)]="branch" />
          </label>
        </cs-form-dialog>
      } @else {
        <cs-form-dialog
          heading="Delete the session?"
          submitLabel="Delete for good"
          emphasis="danger"
          least="ADMIN"
          [subject]="asked.session.subject"
          [action]="confirm"
          (closed)="facade.dialog.set(undefined)"
        >
          <p>This erases its prompt, files, output and conversations. It cannot be undone.</p>
          @if (asked.session.upkeep.memories; as count) {
            <p>
              {{
                count === 1
                  ? 'The memory that came from it goes'
                  : 'The ' + count + ' memories that came from it go'
              }}
              too.
            </p>
          }
          <p class="muted">What it put in your repository stays there, and the journal still verifies.</p>
        </cs-form-dialog>
      }
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class SessionUpkeep {
  readonly session = input.required<SessionView>();
  protected readonly account = inject(MeFacade);
  protected readonly facade = inject(UpkeepFacade);
  protected readonly branch = linkedSignal(() => this.facade.dialog()?.session.targetBranch ?? '');

  protected readonly confirm = async (): Promise<void> => {
    const asked = this.facade.dialog();
    if (asked?.name === 'target') await this.facade.setTarget(asked.session, this.branch().trim());
    if (asked?.name === 'delete') await this.facade.delete(asked.session.id);
  };
}
