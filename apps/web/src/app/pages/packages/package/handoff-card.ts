import { Component, input } from '@angular/core';
import { Copyable } from '../../../ui/copyable';
import { Sentence } from '../../../ui/sentence';
import { StatusIcon } from '../../../ui/status-icon';
import type { PackageView } from './package-view';

@Component({
  selector: 'section[csHandoffCard]',
  imports: [Copyable, Sentence, StatusIcon],
  template: `
    @let handoff = workPackage().handoff;
    <div class="state">
      <cs-status-icon [status]="workPackage().status" [size]="18" />
      <div class="grow stack">
        <cs-sentence [text]="handoff.state" />
        @if (handoff.blockers.length > 0) {
          <ul class="small" aria-label="Blockers">
            @for (blocker of handoff.blockers; track $index) {
              <li><cs-sentence [text]="blocker" /></li>
            }
          </ul>
        }
        <div class="progress" aria-hidden="true">
          @for (node of workPackage().nodes; track node.id) {
            <span [attr.data-tone]="node.status.tone"></span>
          }
        </div>
      </div>
    </div>
    <div class="advice cluster small">
      <p>
        <strong>{{
          handoff.needsApproval && !workPackage().delivery ? 'Your turn.' : 'Next.'
        }}</strong>&ngsp;<cs-sentence class="muted" [text]="handoff.recommendedAction" />
      </p>
      @if (handoff.command; as command) {
        <cs-copyable [text]="command" />
      }
    </div>
  `,
  host: { class: 'card', 'aria-label': 'Handoff' },
  styles: `
    :host {
      overflow: hidden;
    }
    .state {
      --gap: var(--space-2);
      display: flex;
      gap: 10px;
      padding: var(--space-3) var(--space-4);
    }
    ul {
      padding-left: var(--space-4);
      list-style: disc;
    }
    .progress {
      display: flex;
      gap: 2px;
      overflow: hidden;
    }
    .progress span {
      flex: 1;
      height: 4px;
      border-radius: 2px;
      background: var(--tone);
    }
    .progress [data-tone='neutral'] {
      background: var(--tone-soft);
    }
    .advice {
      justify-content: space-between;
      padding: var(--space-2) var(--space-4);
      border-top: 1px solid var(--border);
      background: var(--surface-muted);
    }
  `,
})
export class HandoffCard {
  readonly workPackage = input.required<PackageView>();
}
