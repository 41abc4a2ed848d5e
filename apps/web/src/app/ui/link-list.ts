import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { RelativeTime } from './relative-time';
import type { Status } from './status';
import { StatusBadge } from './status-badge';

export interface LinkRow {
  id: string;
  title: string;
  facts: string;
  status: Status;
  createdAt: string;
}

/** Things that each have a page at `path`/id. */
@Component({
  selector: 'cs-link-list',
  imports: [RelativeTime, RouterLink, StatusBadge],
  template: `
    <ul class="card rows">
      @for (row of rows(); track row.id) {
        <li>
          <div class="subject">
            <a class="plain-link truncate" [routerLink]="[path(), row.id]">{{ row.title }}</a>
            <p class="muted small truncate">{{ row.facts }}</p>
          </div>
          <cs-status-badge [status]="row.status" />
          <cs-relative-time class="muted small" [time]="row.createdAt" />
        </li>
      }
    </ul>
  `,
  styleUrl: './link-rows.css',
})
export class LinkList {
  readonly path = input.required<string>();
  readonly rows = input.required<readonly LinkRow[]>();
}
