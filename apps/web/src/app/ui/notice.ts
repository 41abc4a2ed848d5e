import { Component, computed, input } from '@angular/core';
import { CircleAlert, CircleCheck, type IconNode, Info, TriangleAlert } from 'lucide';
import { Icon } from './icon';
import type { Tone } from './status';

const ICONS: Record<Tone, IconNode> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

/** A message in the flow of the page. A `danger` one is announced at once. Buttons go to its end. */
@Component({
  selector: 'cs-notice',
  imports: [Icon],
  template: `
    <span class="mark"><cs-icon [icon]="icon()" /></span>
    <div class="grow"><ng-content /></div>
    <ng-content select="button" />
  `,
  host: { '[attr.data-tone]': 'tone()', '[attr.role]': 'tone() === "danger" ? "alert" : null' },
  styles: `
    :host {
      display: flex;
      align-items: center;
      gap: var(--space-2);
      padding: var(--space-2) var(--space-3);
      border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
      border-radius: var(--radius);
      background: var(--tone-soft);
      font-size: var(--text-sm);
    }
    .mark {
      display: flex;
      color: var(--tone);
    }
  `,
})
export class Notice {
  readonly tone = input<Tone>('neutral');
  protected readonly icon = computed(() => ICONS[this.tone()]);
}
