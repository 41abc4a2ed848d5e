import { Component, input } from '@angular/core';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusBadge } from '../../../ui/status-badge';
import type { ReviewView } from './overview-view';

@Component({
  selector: 'cs-review-list',
  imports: [RelativeTime, StatusBadge],
  template: `
    @if (reviews().length > 0) {
      <ul class="stack small" aria-label="Reviews">
        @for (review of reviews(); track review.id) {
          <li>
            <div class="cluster">
              <cs-status-badge [status]="review.decision" />
              <span class="muted"
                >{{ review.reviewer }} · <cs-relative-time [time]="review.createdAt"
              /></span>
            </div>
            @if (review.reason) {
              <p class="user-text">{{ review.reason }}</p>
            }
            @for (remark of review.remarks; track $index) {
              <p class="muted">{{ remark }}</p>
            }
            @if (review.outdated) {
              <p class="muted"><strong>Outdated:</strong> the work has changed since.</p>
            }
          </li>
        }
      </ul>
    } @else {
      <p class="muted small">No one has reviewed this session.</p>
    }
  `,
  styles: `
    li p {
      margin-top: var(--space-1);
    }
  `,
})
export class ReviewList {
  readonly reviews = input.required<readonly ReviewView[]>();
}
