import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Flag } from 'lucide';
import { Icon } from '../../ui/icon';
import type { FlagView } from './evidence-view';

@Component({
  selector: 'cs-flag-list',
  imports: [Icon, RouterLink],
  template: `
    <ul class="stack" aria-label="Flags">
      @for (flag of flags(); track $index) {
        <li class="small">
          <cs-icon class="toned" data-tone="warning" [icon]="icon" [size]="14" />
          <p class="grow">
            {{ flag.message }}
            @if (flag.linkText) {
              <a [routerLink]="['/sessions', sessionId(), 'diff']" [queryParams]="{ file: flag.path }">{{
                flag.linkText
              }}</a>
            }
          </p>
        </li>
      }
    </ul>
  `,
  styles: `
    ul {
      --gap: var(--space-2);
    }
    li {
      display: flex;
      gap: var(--space-2);
    }
    cs-icon {
      height: 1lh;
    }
  `,
})
export class FlagList {
  readonly sessionId = input.required<string>();
  readonly flags = input.required<readonly FlagView[]>();
  protected readonly icon = Flag;
}
