import { Component, computed, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { DiffStat } from '../../../ui/diff-stat';
import { Field } from '../../../ui/field';
import { Fold } from '../../../ui/fold';
import { FormDialog } from '../../../ui/form-dialog';
import { plural } from '../../../ui/format';
import { inGroups } from '../../../ui/in-groups';
import { Notice } from '../../../ui/notice';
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
    explanation: 'The session ends for good, and nothing lands. You can still download its patch.',
    field: 'Reason (optional)',
    confirm: 'Reject',
  },
};

@Component({
  selector: 'cs-review-dialog',
  imports: [DiffStat, Field, Fold, FormDialog, FormsModule, Notice],
  template: `
    @let session = request().session;
    <cs-form-dialog
      [heading]="wording().heading"
      [subject]="session.subject"
      [draftScope]="session.id"
      [submitLabel]="wording().confirm"
      [emphasis]="request().name === 'reject' ? 'danger' : 'primary'"
      [action]="send"
      (closed)="actions.closeDialog()"
    >
      <p>{{ wording().explanation }}</p>
      @if (request().name === 'requestChanges') {
        <p>{{ delivery() }}</p>
      }
      @if (request().name === 'approveAndLand') {
        <div class="commit">
          <p class="cluster muted small">
            <span class="grow"
              >{{ session.evidence.files }} onto <code>{{ session.targetBranch }}</code></span
            >
            <cs-diff-stat [additions]="session.evidence.additions" [deletions]="session.evidence.deletions" />
          </p>
          <pre class="user-text" [textContent]="session.landingMessage"></pre>
        </div>
        @for (caution of session.cautions; track caution) {
          <cs-notice tone="warning">{{ caution }}</cs-notice>
        }
        @for (group of concerns(); track $index) {
          <cs-notice tone="warning">
            @if (group.label; as label) {
              <cs-fold [label]="label" [count]="group.items.length">
                <ng-template>
                  @for (blocker of group.items; track $index) {
                    <p>{{ blocker.message }}</p>
                  }
                </ng-template>
              </cs-fold>
            } @else {
              <span class="user-text">{{ group.items.at(0)?.message }}</span>
            }
          </cs-notice>
        }
      }
      <label [csField]="wording().field">
        <textarea class="input" [required]="needsReason()" [(ngModel)]="reason"></textarea>
      </label>
    </cs-form-dialog>
  `,
  styles: `
    .commit {
      display: grid;
      gap: var(--space-1);
      padding: var(--space-2) var(--space-3);
      border-radius: var(--radius);
      background: var(--surface-muted);
    }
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
  protected readonly concerns = computed(() => {
    const { gate, evidence } = this.request().session;
    return inGroups([...(gate?.waivable ?? []), ...evidence.leftBehind]);
  });
  protected readonly send = (): Promise<void> => this.actions.review(this.request(), this.reason());
}
