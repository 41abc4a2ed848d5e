import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { plural } from '../../ui/format';
import type { FigureRow } from './statistics-view';

@Component({
  selector: 'cs-figure-table',
  imports: [RouterLink],
  template: `
    <table [attr.aria-label]="label()">
      <thead>
        <tr>
          <th>{{ subject() }}</th>
          <th>Value</th>
          <th>Sessions</th>
        </tr>
      </thead>
      <tbody>
        @for (row of rows(); track $index) {
          <tr>
            <th scope="row" class="user-text">{{ row.label }}</th>
            <td>{{ row.value }}</td>
            <td>
              @if (row.sessions.length > 0) {
                <details [open]="row.sessions.length === 1">
                  <summary>{{ plural(row.sessions.length, 'session') }}</summary>
                  @for (session of row.sessions; track session.id) {
                    <a class="user-text" [routerLink]="['/sessions', session.id]">{{ session.title }}</a>
                  }
                </details>
              }
            </td>
          </tr>
        }
      </tbody>
    </table>
  `,
  styleUrl: './monitor.css',
  styles: `
    a {
      display: block;
      padding-block: var(--space-1);
    }
    th,
    td:nth-child(2) {
      padding-top: var(--space-2);
    }
  `,
})
export class FigureTable {
  readonly label = input.required<string>();
  readonly subject = input.required<string>();
  readonly rows = input.required<readonly FigureRow[]>();
  protected readonly plural = plural;
}
