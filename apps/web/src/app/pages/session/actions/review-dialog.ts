import { Component, computed, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Dialog } from '../../../ui/dialog';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { plural } from '../../../ui/format';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { type ReviewRequest, SessionActionsFacade } from './session-actions.facade';

const WORDING = {
  approveAndLand: {
    heading: 'Approve and land',
    explanation: 'Your approval covers this exact change, which then lands on the target branch.',
    field: 'Comment (optional)',
    confirm: 'Approve and land',
  },
  waiveAndLand: {
    heading: 'Waive, approve and land',
    explanation: 'Approving waives these blockers for this exact change. Your reason stays on record.',
    field: 'Reason',
    confirm: 'Waive and land',
  },
  requestChanges: {
    heading: 'Request changes',
    explanation: 'The session stays open, and cannot land as it is.',
    field: 'What should change?',
    confirm: 'Request changes',
  },
  reject: {
    heading: 'Reject this session',
    explanation: 'The session ends and nothing lands. You can still download its patch.',
    field: 'Reason (optional)',
    confirm: 'Reject',
  },
};

@Component({
  selector: 'cs-review-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule, Notice, OnlyFor],
  template: `
    <cs-dialog #dialog [heading]="wording().heading" (closed)="actions.closeDialog()">
      <form #form class="stack" ngNativeValidate (ngSubmit)="submit(dialog)">
        <p class="muted">{{ wording().explanation }}</p>
        @if (request().name === 'requestChanges') {
          <p>{{ delivery() }}</p>
        }
        @if (request().name === 'approveAndLand') {
          @for (blocker of request().session.gate?.waivable; track $index) {
            <cs-notice tone="warning">{{ blocker.message }}</cs-notice>
          }
        }
        <label [csField]="wording().field">
          <textarea
            class="input"
            name="reason"
            [required]="needsReason()"
            [(ngModel)]="reason"
            (keydown.control.enter)="form.requestSubmit()"
            (keydown.meta.enter)="form.requestSubmit()"
          ></textarea>
        </label>
        <cs-error-message [error]="actions.review.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <cs-only-for>
            <button
              type="submit"
              class="button"
              [class]="request().name === 'reject' ? 'danger' : 'primary'"
              [disabled]="actions.review.pending()"
            >
              {{ wording().confirm }}
            </button>
          </cs-only-for>
        </div>
      </form>
    </cs-dialog>
  `,
})
export class ReviewDialog {
  readonly request = input.required<ReviewRequest>();
  protected readonly actions = inject(SessionActionsFacade);
  private readonly waives = computed(() => {
    const { name, session } = this.request();
    return name === 'approveAndLand' && Boolean(session.gate?.waivable.length);
  });
  protected readonly wording = computed(() => WORDING[this.waives() ? 'waiveAndLand' : this.request().name]);
  protected readonly needsReason = computed(() => {
    const { name, session } = this.request();
    return name === 'requestChanges' ? session.review.comments === 0 : this.waives();
  });
  protected readonly delivery = computed(() => {
    const { agent, comments } = this.request().session.review;
    const review = comments > 0 ? `Your review, with ${plural(comments, 'line comment')},` : 'Your review';
    return `${review} ${agent ? `goes to ${agent} as its next prompt` : 'is recorded for whoever works here next'}.`;
  });
  protected readonly reason = signal('');

  protected async submit(dialog: Dialog): Promise<void> {
    if (await this.actions.review.run(this.request(), this.reason())) dialog.close();
  }
}
