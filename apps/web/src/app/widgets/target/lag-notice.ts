import { Component, inject, input } from '@angular/core';
import { MeFacade } from '../../data/me.facade';
import { ErrorMessage } from '../../ui/error-message';
import { Notice } from '../../ui/notice';
import { type LagView, SyncFacade } from './target.facade';

/** Says that a branch is behind its upstream, with the button that brings it up. */
@Component({
  selector: 'cs-lag-notice',
  imports: [ErrorMessage, Notice],
  providers: [SyncFacade],
  template: `
    @if (lag(); as lag) {
      <cs-notice tone="warning">
        <span class="user-text">{{ lag.message }}</span>
        @if (!account.lacks('APPROVER')) {
          <button type="button" class="button" [disabled]="sync.pending()" (click)="sync.run(lag)">
            {{ lag.remedy }}
          </button>
        }
      </cs-notice>
      <cs-error-message [error]="sync.error()" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class LagNotice {
  readonly lag = input.required<LagView | undefined>();
  protected readonly account = inject(MeFacade);
  protected readonly sync = inject(SyncFacade).sync;
}
