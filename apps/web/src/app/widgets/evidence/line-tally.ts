import { Component, inject, input } from '@angular/core';
import { Bot } from 'lucide';
import { ErrorMessage } from '../../ui/error-message';
import { Icon } from '../../ui/icon';
import { Shortcuts } from '../../ui/shortcuts';
import { StatusBadge } from '../../ui/status-badge';
import type { LineEvidenceFacade } from './line-evidence.facade';

const ASK = 'Ask for the missing tests';

/** How many changed lines the tests notice, and the way to have the rest tested. */
@Component({
  selector: 'cs-line-tally',
  imports: [ErrorMessage, Icon, StatusBadge],
  template: `
    @if (lines().tally().length > 0) {
      <div class="cluster" role="group" aria-label="What the tests notice">
        @for (status of lines().tally(); track status.icon) {
          <cs-status-badge [status]="status" />
        }
        <ng-content />
        @if (lines().canAsk()) {
          <button
            type="button"
            class="button small"
            [disabled]="lines().askForTests.pending()"
            (click)="lines().askForTests.run()"
          >
            <cs-icon [icon]="icon" [size]="14" />{{ label }}
          </button>
        }
      </div>
    }
    <cs-error-message [error]="lines().error()" />
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class LineTally {
  readonly lines = input.required<LineEvidenceFacade>();
  protected readonly icon = Bot;
  protected readonly label = ASK;

  constructor() {
    const ask = { label: ASK, icon: Bot, run: () => this.lines().askForTests.run() };
    inject(Shortcuts).offer('Evidence', () => (this.lines().canAsk() ? [ask] : []));
  }
}
