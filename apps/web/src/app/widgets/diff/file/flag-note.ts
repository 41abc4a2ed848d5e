import { Component, input } from '@angular/core';
import { LongText } from '../../../ui/long-text';
import { Notice } from '../../../ui/notice';
import type { FlagView } from '../model/file-view';

@Component({
  selector: 'cs-flag-note',
  imports: [LongText, Notice],
  template: `
    <cs-notice tone="warning">
      <p class="user-text">
        {{ detached() && flag().line !== null ? 'Line ' + flag().line + ': ' : '' }}{{ flag().message }}
      </p>
      @if (flag().details; as details) {
        <cs-long-text><pre class="user-text" [textContent]="details"></pre></cs-long-text>
      }
    </cs-notice>
  `,
  styles: `
    pre {
      margin-top: var(--space-1);
      padding: var(--space-2);
      border-radius: var(--radius);
      background: var(--surface);
    }
  `,
})
export class FlagNote {
  readonly flag = input.required<FlagView>();
  /** Shown away from its line, so it names it. */
  readonly detached = input(false);
}
