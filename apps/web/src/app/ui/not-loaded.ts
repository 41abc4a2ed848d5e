import { Component } from '@angular/core';
import { Notice } from './notice';

/** For code that could not be fetched. A browser never tries a failed import again, so only a reload helps. */
@Component({
  selector: 'cs-not-loaded',
  imports: [Notice],
  template: `
    <cs-notice tone="danger">
      Part of the page could not be loaded. The server may have been offline, or upgraded.
      <button type="button" class="button small" (click)="reload()">Reload</button>
    </cs-notice>
  `,
  styles: `
    :host {
      display: block;
    }
  `,
})
export class NotLoaded {
  protected reload(): void {
    location.reload();
  }
}
