import { Component, input } from '@angular/core';
import { Notice } from './notice';

/** A command's error. Takes no room while there is none. */
@Component({
  selector: 'cs-error-message',
  imports: [Notice],
  template: `
    @if (error(); as error) {
      <cs-notice tone="danger">{{ error.message }}</cs-notice>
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
