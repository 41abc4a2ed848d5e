import { Component, input } from '@angular/core';
import { Icon } from './icon';
import type { Status } from './status';

@Component({
  selector: 'cs-status-badge',
  imports: [Icon],
  template: `<cs-icon [icon]="status().icon" [size]="13" />{{ status().label }}`,
  host: { '[attr.data-tone]': 'status().tone' },
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      align-items: center;
      gap: 5px;
      padding: 2px 9px 2px 7px;
      border-radius: 11px;
      background: var(--tone-soft);
      color: var(--tone);
      font-size: var(--text-xs);
      font-weight: 550;
      white-space: nowrap;
    }
  `,
})
export class StatusBadge {
  readonly status = input.required<Status>();
}
