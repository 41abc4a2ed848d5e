import { Component, inject } from '@angular/core';
import { Notice } from '../../../ui/notice';
import { Sentence } from '../../../ui/sentence';
import { StatusBadge } from '../../../ui/status-badge';
import { StatusIcon } from '../../../ui/status-icon';
import { PullRequestFacade } from './pull-request.facade';

/** The forge's part of the gate: its checks and its reviews. */
@Component({
  selector: 'cs-pull-request',
  imports: [Notice, Sentence, StatusBadge, StatusIcon],
  providers: [PullRequestFacade],
  template: `
    @if (facade.pullRequest(); as pullRequest) {
      @if (pullRequest.unchecked) {
        <cs-notice tone="danger"
          ><strong>Unchecked code landed.</strong>&ngsp;<cs-sentence [text]="pullRequest.unchecked"
        /></cs-notice>
      }
      <section class="card" aria-label="Pull request">
        <div class="cluster">
          <cs-status-badge [status]="pullRequest.status" />
          <a [href]="pullRequest.url" target="_blank" rel="noopener noreferrer"
            >Pull request #{{ pullRequest.number }}</a
          >
          <span class="muted small"
            >from <code>{{ pullRequest.branch }}</code></span
          >
        </div>
        @if (pullRequest.conditions.length > 0) {
          <ul class="small" aria-label="Checks and reviews on the forge">
            @for (condition of pullRequest.conditions; track $index) {
              <li>
                <cs-status-icon [status]="condition.status" />
                @if (condition.url) {
                  <a class="user-text" [href]="condition.url" target="_blank" rel="noopener noreferrer">{{
                    condition.text
                  }}</a>
                } @else {
                  <span class="user-text">{{ condition.text }}</span>
                }
                @if (condition.isRequired) {
                  <span class="muted">required</span>
                }
              </li>
            }
          </ul>
        }
        @if (pullRequest.problem) {
          <cs-notice tone="warning"
            >This may be out of date. <cs-sentence [text]="pullRequest.problem"
          /></cs-notice>
        }
      </section>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    section {
      display: grid;
      gap: var(--space-2);
      padding: var(--space-3) var(--space-4);
    }
    ul {
      display: flex;
      flex-wrap: wrap;
      gap: var(--space-2) var(--space-4);
    }
    li {
      display: flex;
      gap: 6px;
      min-width: 0;
      min-height: 24px;
      align-items: center;
    }
  `,
})
export class PullRequestPanel {
  protected readonly facade = inject(PullRequestFacade);
}
