import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { IconNode } from 'lucide';
import { Icon } from './icon';

export interface QueryTab {
  name: string;
  label: string;
  icon: IconNode;
}

/** Tabs that live in the `tab` query parameter. The first needs none. */
@Component({
  selector: 'nav[csQueryTabs]',
  imports: [Icon, RouterLink],
  template: `
    @for (tab of tabs(); track tab.name) {
      <a
        [routerLink]="[]"
        [queryParams]="{ tab: $first ? null : tab.name }"
        [attr.aria-current]="tab.name === current() ? 'page' : null"
      >
        <cs-icon [icon]="tab.icon" [size]="15" />{{ tab.label }}
      </a>
    }
  `,
  host: { class: 'tabs' },
})
export class QueryTabs {
  readonly tabs = input.required<readonly QueryTab[]>();
  readonly current = input.required<string | undefined>();
}

export function currentTab(tabs: readonly QueryTab[], asked: string | undefined): string | undefined {
  return (tabs.find(({ name }) => name === asked) ?? tabs[0])?.name;
}
