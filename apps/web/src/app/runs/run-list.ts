import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { RelativeTime } from '../ui/relative-time';
import { StatusBadge } from '../ui/status-badge';
import type { RunRowView } from './run-row-view';

@Component({
  selector: 'cs-run-list',
  imports: [RelativeTime, RouterLink, StatusBadge],
  template: `
    <ul class="card rows">
      @for (run of runs(); track run.id) {
        <li>
          <div class="subject">
            <a class="plain-link truncate" [routerLink]="['/runs', run.id]">{{ run.title }}</a>
            <p class="muted small truncate">{{ run.facts }}</p>
          </div>
          <cs-status-badge [status]="run.status" />
          <cs-relative-time class="muted small" [time]="run.createdAt" />
        </li>
      }
    </ul>
  `,
  styleUrl: '../ui/link-rows.css',
})
export class RunList {
  readonly runs = input.required<readonly RunRowView[]>();
}
