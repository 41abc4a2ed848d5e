import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Dot, GitCommitHorizontal, RotateCcw } from 'lucide';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { OnlyFor } from '../../../ui/only-for';
import { Pager } from '../../../ui/pager';
import { RelativeTime } from '../../../ui/relative-time';
import { TimelineFacade } from './timeline.facade';

@Component({
  selector: 'cs-session-timeline',
  imports: [ErrorMessage, Icon, LoadStatus, OnlyFor, Pager, RelativeTime, RouterLink],
  providers: [TimelineFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    <cs-error-message [error]="facade.restore.error()" />
    @if (facade.entries(); as entries) {
      <ol aria-label="Timeline">
        @for (entry of entries; track entry.id) {
          <li>
            <cs-icon
              class="marker"
              [attr.data-tone]="entry.checkpoint ? 'accent' : 'neutral'"
              [icon]="entry.checkpoint ? icons.GitCommitHorizontal : icons.Dot"
            />
            <div class="entry">
              <p class="user-text">{{ entry.summary }}</p>
              <p class="muted small">{{ entry.actor }} · <cs-relative-time [time]="entry.createdAt" /></p>
            </div>
            @if (entry.checkpoint; as checkpoint) {
              <div class="cluster" role="group" [attr.aria-label]="'Checkpoint ' + checkpoint.number">
                @for (link of checkpoint.comparisons; track link.label) {
                  <a
                    class="button small"
                    [routerLink]="['/sessions', facade.sessionId(), 'diff']"
                    [queryParams]="{ from: link.from, to: link.to }"
                    >{{ link.label }}</a
                  >
                }
                @if (checkpoint.restorable) {
                  <cs-only-for>
                    <button
                      type="button"
                      class="button small"
                      [disabled]="facade.restore.pending()"
                      (click)="facade.restore.run(checkpoint)"
                    >
                      <cs-icon [icon]="icons.RotateCcw" [size]="13" />Restore
                    </button></cs-only-for
                  >
                }
              </div>
            }
          </li>
        }
      </ol>
      <cs-pager [paging]="facade.paging()" />
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      max-width: 1000px;
      padding-top: var(--space-1);
    }
    li {
      position: relative;
      display: flex;
      flex-wrap: wrap;
      align-items: flex-start;
      gap: var(--space-1) var(--space-3);
      padding: 2px 0 var(--space-4) 36px;
    }
    li:not(:last-child)::before {
      position: absolute;
      inset: 24px auto 0 11px;
      width: 2px;
      background: var(--border);
      content: '';
    }
    .marker {
      position: absolute;
      inset: 0 auto auto 0;
      padding: var(--space-1);
      border-radius: 50%;
      background: var(--tone-soft);
      color: var(--tone);
    }
    .entry {
      display: flex;
      flex-wrap: wrap;
      align-items: baseline;
      gap: 0 var(--space-2);
      flex: 1 1 320px;
      min-width: 0;
    }
  `,
})
export class SessionTimeline {
  protected readonly facade = inject(TimelineFacade);
  protected readonly icons = { Dot, GitCommitHorizontal, RotateCcw };
}
