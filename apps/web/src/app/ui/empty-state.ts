import { Component, input } from '@angular/core';
import type { IconNode } from 'lucide';
import { Copyable } from './copyable';
import { Icon } from './icon';

/** Says why there is nothing here (the content) and shows the command that fills it. */
@Component({
  selector: 'cs-empty-state',
  imports: [Copyable, Icon],
  template: `
    <cs-icon [icon]="icon()" [size]="20" />
    <h2>{{ heading() }}</h2>
    <p class="muted"><ng-content /></p>
    @if (command(); as command) {
      <cs-copyable [text]="command" />
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      align-items: center;
      gap: var(--space-1);
      padding: 56px var(--space-4);
      text-align: center;
    }
    cs-icon {
      margin-bottom: var(--space-2);
      padding: 10px;
      border-radius: var(--radius-lg);
      background: var(--accent-soft);
      color: var(--accent);
    }
    h2 {
      font-size: var(--text-lg);
    }
    p {
      max-width: 52ch;
      text-wrap: balance;
    }
    cs-copyable {
      max-width: 100%;
      margin-top: var(--space-3);
    }
  `,
})
export class EmptyState {
  readonly icon = input.required<IconNode>();
  readonly heading = input.required<string>();
  readonly command = input<string>();
}
