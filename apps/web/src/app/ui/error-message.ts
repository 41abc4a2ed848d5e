import { Component, input } from '@angular/core';
import { Notice } from './notice';
import { Sentence } from './sentence';

/** A command's error. Takes no room while there is none. */
@Component({
  selector: 'cs-error-message',
  imports: [Notice, Sentence],
  template: `
    @if (error(); as error) {
      <cs-notice tone="danger"><cs-sentence [text]="error.message" /></cs-notice>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class ErrorMessage {
  readonly error = input.required<Error | undefined>();
}
