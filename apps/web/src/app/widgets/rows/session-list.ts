import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import type { SessionRowView } from './session-row-view';

@Component({
  selector: 'cs-session-list',
  imports: [RelativeTime, RouterLink, StatusBadge],
  template: `
    <ul class="card rows">
      @for (session of sessions(); track session.id) {
        <li>
          <div class="subject">
            <a class="plain-link truncate" [routerLink]="['/sessions', session.id]">{{ session.title }}</a>
            <p class="muted small truncate">
              {{ session.project }} · <code>{{ session.shortId }}</code>
              @if (session.obstacle) {
                · {{ session.obstacle }}
              }
            </p>
          </div>
          <cs-status-badge [status]="session.status" />
          <cs-relative-time class="muted small" [time]="session.updatedAt" />
        </li>
      }
    </ul>
  `,
  styleUrl: '../../ui/link-rows.css',
})
export class SessionList {
  readonly sessions = input.required<readonly SessionRowView[]>();
}
