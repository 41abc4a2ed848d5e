import { Component, input, output } from '@angular/core';
import { Notice } from './notice';

/** For a text that was saved by someone else while it was being edited here. */
@Component({
  selector: 'cs-newer-text',
  imports: [Notice],
  template: `
    <cs-notice tone="warning" role="status">
      It has changed since you began. Copy what you need from this newer text into yours.
    </cs-notice>
    <textarea class="input code" readonly aria-label="The newer text" [value]="text()"></textarea>
    <div><button type="button" class="button small" (click)="seen.emit()">Let mine replace it</button></div>
  `,
  host: { class: 'stack' },
  styles: `
    textarea.input.code {
      max-height: 240px;
    }
  `,
})
export class NewerText {
  readonly text = input.required<string>();
  readonly seen = output();
}
