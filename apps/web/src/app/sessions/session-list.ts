import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { RelativeTime } from '../ui/relative-time';
import { StatusBadge } from '../ui/status-badge';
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
  styles: `
    ul {
      overflow: hidden;
    }
    li {
      position: relative;
      display: grid;
      grid-template-columns: minmax(0, 1fr) auto 88px;
      align-items: center;
      gap: var(--space-1) var(--space-3);
    }
    li:hover {
      background: var(--surface-muted);
    }
    a {
      display: block;
      font-weight: 540;
    }
    /* The whole row is the link's target. */
    a::after {
      position: absolute;
      inset: 0;
      content: '';
    }
    cs-relative-time {
      text-align: end;
    }
    @media (width < 600px) {
      li {
        grid-template-columns: auto 1fr;
      }
      .subject {
        grid-column: 1 / -1;
        min-width: 0;
      }
    }
  `,
})
export class SessionList {
  readonly sessions = input.required<readonly SessionRowView[]>();
}
