import { Component, inject, input, output } from '@angular/core';
import { MeFacade } from '../../../data/me.facade';
import { Fold } from '../../../ui/fold';
import { Sentence } from '../../../ui/sentence';
import { StatusIcon } from '../../../ui/status-icon';
import { type ActionName, isLink, type SessionAction } from '../actions/session-action';
import type { GateView } from './gate-view';

@Component({
  selector: 'section[csGateStrip]',
  imports: [Fold, Sentence, StatusIcon],
  template: `
    <ol aria-label="Stages">
      @for (stage of gate().stages; track stage.name) {
        <li>
          <cs-status-icon [status]="stage.status" [size]="18" />
          <div class="grow">
            <strong>{{ stage.name }}</strong>
            <p class="muted small">{{ stage.summary }}</p>
          </div>
        </li>
      }
    </ol>
    @if (gate().blockers.length > 0) {
      <ul class="rows small" aria-label="Blockers">
        @for (blocker of gate().blockers; track $index) {
          <li>
            <cs-status-icon [status]="blocker.status" />
            @if (blocker.folded.length > 0) {
              <cs-fold class="grow" [label]="blocker.message" [count]="blocker.folded.length">
                <ng-template>
                  <p><cs-sentence class="muted" [text]="blocker.nextAction" /></p>
                  @for (message of blocker.folded; track $index) {
                    <p>{{ message }}</p>
                  }
                </ng-template>
              </cs-fold>
            } @else {
              <p class="grow message">
                <strong>{{ blocker.message }}</strong>&ngsp;<cs-sentence
                  class="muted"
                  [text]="blocker.nextAction"
                />
              </p>
            }
            @let actions = allowed(blocker.actions);
            @if (actions.length > 0) {
              <div class="cluster">
                @for (action of actions; track action.name) {
                  <button
                    type="button"
                    class="button small"
                    [disabled]="busy()"
                    (click)="act.emit(action.name)"
                  >
                    {{ action.label }}
                  </button>
                }
              </div>
            }
          </li>
        }
      </ul>
    }
  `,
  host: { class: 'card', 'aria-label': 'Gate' },
  styleUrl: './gate-strip.css',
})
export class GateStrip {
  readonly gate = input.required<GateView>();
  readonly busy = input(false);
  readonly act = output<ActionName>();
  private readonly account = inject(MeFacade);

  protected allowed(actions: SessionAction[]): SessionAction[] {
    return actions.filter(({ name }) => isLink(name) || !this.account.lacks('APPROVER'));
  }
}
