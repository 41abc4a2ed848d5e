import { Component, input } from '@angular/core';
import type { LoadState } from '../data/live-query';
import { Loading } from './loading';
import { Notice } from './notice';
import { Sentence } from './sentence';

/** Goes above a query's content: a skeleton before the first answer, and the error with a retry. */
@Component({
  selector: 'cs-load-status',
  imports: [Loading, Notice, Sentence],
  template: `
    @if (state().error(); as error) {
      <cs-notice tone="danger">
        <cs-sentence [text]="error.message" />
        <button type="button" class="button small" (click)="state().refetch()">Try again</button>
      </cs-notice>
    } @else if (state().loading()) {
      <cs-loading />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class LoadStatus {
  readonly state = input.required<LoadState>();
}
