import { Component, input, output } from '@angular/core';
import { Notice } from './notice';

/** For a text that was saved by someone else while it was being edited here. */
@Component({
  selector: 'cs-newer-text',
  imports: [Notice],
  template: `
    <cs-notice tone="warning" role="status">
      It has changed since you began. Take over what you need from the newer text below.
      <button type="button" class="button small" (click)="seen.emit()">I have, so let mine replace it</button>
    </cs-notice>
    <textarea class="input code" readonly aria-label="The newer text" [value]="text()"></textarea>
  `,
  host: { class: 'stack' },
})
export class NewerText {
  readonly text = input.required<string>();
  readonly seen = output();
}
