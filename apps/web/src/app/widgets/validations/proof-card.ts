import { Component, computed, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { ProofStatus } from '@countersign/api';
import {
  CircleCheck,
  CircleDashed,
  CircleQuestionMark,
  CircleX,
  Flag,
  LoaderCircle,
  TriangleAlert,
} from 'lucide';
import type { Status } from '../../ui/status';
import { StatusBadge } from '../../ui/status-badge';
import type { ValidationListQuery } from './validations.generated';

type Proof = NonNullable<NonNullable<ValidationListQuery['session']>['proof']>;

const NAMED = 5;
const LISTED = 20;
const PROOF_STATUS: Record<ProofStatus, Status> = {
  WAITING: { label: 'Not tried yet', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  PROVED: { label: 'Proved', tone: 'success', icon: CircleCheck },
  FAILS_TO_LOAD: { label: 'Fails to load', tone: 'warning', icon: TriangleAlert },
  PASSES_WITHOUT_CHANGE: { label: 'Not proved', tone: 'warning', icon: Flag },
  INCONCLUSIVE: { label: 'Inconclusive', tone: 'neutral', icon: CircleQuestionMark },
  MISSING: { label: 'Missing', tone: 'danger', icon: CircleX },
};

@Component({
  selector: 'cs-proof-card',
  imports: [RouterLink, StatusBadge],
  template: `
    <section class="stack" aria-labelledby="proof">
      <h2 id="proof">Red then green</h2>
      <div class="card card-body stack">
        <p class="cluster">
          <cs-status-badge [status]="status()" />
          <strong>{{ proof().summary }}</strong>
          @if (proof().required) {
            <span class="count">Required</span>
          }
        </p>
        @if (written().length > 0) {
          <ul class="stack small" aria-label="Each changed test">
            @for (test of written(); track $index) {
              <li class="cluster">
                <cs-status-badge [status]="test.status" />
                <span class="user-text" [textContent]="test.name"></span>
              </li>
            }
          </ul>
          @if (proof().tests.length > written().length) {
            <p class="small muted">and {{ proof().tests.length - written().length }} more</p>
          }
        } @else if (tests().shown.length > 0) {
          <p class="small cluster">
            <span class="muted">Failing without it</span>
            @for (name of tests().shown; track $index) {
              <span class="user-text" [textContent]="name"></span>
            }
            <span class="muted">{{ tests().rest }}</span>
          </p>
        }
        @if (files().shown.length > 0) {
          <p class="small cluster">
            <span class="muted">Changed tests</span>
            @for (file of files().shown; track file) {
              <a
                class="mono user-text"
                [routerLink]="['/sessions', sessionId(), 'diff']"
                [queryParams]="{ file }"
                >{{ file }}</a
              >
            }
            <span class="muted">{{ files().rest }}</span>
          </p>
        }
      </div>
    </section>
  `,
  styles: `
    :host {
      margin-bottom: var(--space-2);
    }
    .card {
      --gap: var(--space-2);
    }
    ul {
      margin: 0;
      padding: 0;
    }
    .small {
      column-gap: var(--space-4);
    }
  `,
})
export class ProofCard {
  readonly sessionId = input.required<string>();
  readonly proof = input.required<Proof>();

  protected readonly status = computed(() => PROOF_STATUS[this.proof().status]);
  /** Those that prove nothing come first. */
  protected readonly written = computed(() =>
    this.proof()
      .tests.toSorted((a, b) => Number(a.status === 'PROVED') - Number(b.status === 'PROVED'))
      .slice(0, LISTED)
      .map(({ name, status }) => ({ name, status: PROOF_STATUS[status] })),
  );
  protected readonly tests = computed(() => abridge(this.proof().failingTests));
  protected readonly files = computed(() => abridge(this.proof().testFiles));
}

function abridge(items: readonly string[]): { shown: string[]; rest: string } {
  return {
    shown: items.slice(0, NAMED),
    rest: items.length > NAMED ? `and ${items.length - NAMED} more` : '',
  };
}
