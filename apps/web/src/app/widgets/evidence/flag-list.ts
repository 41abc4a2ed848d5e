import { NgTemplateOutlet } from '@angular/common';
import { Component, computed, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Flag } from 'lucide';
import { Fold } from '../../ui/fold';
import { Icon } from '../../ui/icon';
import { inGroups } from '../../ui/in-groups';
import type { FlagView } from './evidence-view';

@Component({
  selector: 'cs-flag-list',
  imports: [Fold, Icon, NgTemplateOutlet, RouterLink],
  template: `
    <ul class="stack" aria-label="Flags">
      @for (group of groups(); track group.label ?? $index) {
        <li class="small">
          <cs-icon class="toned" data-tone="warning" [icon]="icon" [size]="14" />
          @if (group.label; as label) {
            <cs-fold class="grow" [label]="label" [count]="group.items.length">
              <ng-template><ng-container [ngTemplateOutlet]="lines" /></ng-template>
            </cs-fold>
          } @else {
            <ng-container [ngTemplateOutlet]="lines" />
          }
          <ng-template #lines>
            @for (flag of group.items; track $index) {
              <p class="grow">
                {{ flag.message }}
                @if (flag.linkText) {
                  <a
                    [routerLink]="['/sessions', sessionId(), 'diff']"
                    [queryParams]="{ file: flag.path, line: flag.line }"
                    >{{ flag.linkText }}</a
                  >
                }
                @if (flag.details && !flag.path) {
                  <span class="details mono muted user-text" [textContent]="flag.details"></span>
                }
              </p>
            }
          </ng-template>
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
      overflow-wrap: anywhere;
    }
    cs-icon {
      height: 1lh;
    }
    .details {
      display: block;
    }
    p + p {
      margin-top: var(--space-1);
    }
  `,
})
export class FlagList {
  readonly sessionId = input.required<string>();
  readonly flags = input.required<readonly FlagView[]>();
  protected readonly groups = computed(() => inGroups(this.flags()));
  protected readonly icon = Flag;
}
