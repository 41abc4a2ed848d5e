import { Component, computed, input, signal } from '@angular/core';
import { Markdown } from '../../ui/markdown/markdown';
import { StatusBadge } from '../../ui/status-badge';
import { ToolInput } from '../tool-input/tool-input';
import type { PlanView } from './plan-view';

/** A whole plan, or one step of it. */
export type Proposal = Pick<PlanView, 'steps' | 'risk'> & Partial<Pick<PlanView, 'summary' | 'reproduction'>>;

const FIRST_STEPS = 8;

/** What an approver agrees to: each step with its real input and its risk. */
@Component({
  selector: 'cs-plan-review',
  imports: [Markdown, StatusBadge, ToolInput],
  template: `
    @if (plan().summary; as summary) {
      <cs-markdown class="muted small" [text]="summary" />
    }
    <ol class="card rows" aria-label="Steps to approve">
      @for (step of shown(); track step.id) {
        <li class="stack">
          <div class="cluster">
            <span class="grow">
              <strong class="user-text">{{ step.description }}</strong>
              @if (step.key !== step.description) {
                &ngsp;<code class="muted">{{ step.key }}</code>
              }
            </span>
            <cs-status-badge [status]="step.risk" [title]="step.riskReason" />
          </div>
          <p class="muted small user-text">{{ step.facts }}</p>
          <cs-tool-input [view]="step.input" />
        </li>
      }
      @if (shown().length < plan().steps.length) {
        <li class="cluster">
          <button type="button" class="button small" (click)="showsAll.set(true)">
            Show all {{ plan().steps.length }} steps
          </button>
          <span class="muted small">The whole plan:</span>
          <cs-status-badge [status]="plan().risk" />
        </li>
      }
      @if (plan().reproduction; as reproduction) {
        <li class="stack">
          <strong>Then this must fail, to show the bug</strong>
          <cs-tool-input [view]="reproduction" />
        </li>
      }
    </ol>
  `,
  host: { class: 'stack' },
  styles: `
    li {
      --gap: var(--space-1);
      padding-inline: var(--space-3);
    }
  `,
})
export class PlanReview {
  readonly plan = input.required<Proposal>();
  protected readonly showsAll = signal(false);
  protected readonly shown = computed(() =>
    this.plan().steps.slice(0, this.showsAll() ? Infinity : FIRST_STEPS),
  );
}
