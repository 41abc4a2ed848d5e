import { Component, input } from '@angular/core';
import { Icon } from './icon';
import type { Status } from './status';

/** A status where a badge would crowd the row. Its word is the tooltip and the accessible name. */
@Component({
  selector: 'cs-status-icon',
  imports: [Icon],
  template: `<cs-icon [icon]="status().icon" [size]="size()" />`,
  host: {
    role: 'img',
    '[attr.aria-label]': 'status().label',
    '[title]': 'status().label',
    '[attr.data-tone]': 'status().tone',
  },
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      align-items: center;
      height: 1lh;
      color: var(--tone);
    }
  `,
})
export class StatusIcon {
  readonly status = input.required<Status>();
  readonly size = input(16);
}
