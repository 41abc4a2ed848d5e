import { Component } from '@angular/core';
import { RouterLink, RouterLinkActive, RouterOutlet } from '@angular/router';
import { Icon } from '../../ui/icon';
import { WORK_TABS } from './navigation';

/** The lists of work, which share one entry in the navigation. */
@Component({
  selector: 'cs-work-page',
  imports: [Icon, RouterLink, RouterLinkActive, RouterOutlet],
  template: `
    <nav class="tabs" aria-label="Work">
      @for (tab of tabs; track tab.path) {
        <a [routerLink]="tab.path" routerLinkActive ariaCurrentWhenActive="page">
          <cs-icon [icon]="tab.icon" [size]="15" />{{ tab.label }}
        </a>
      }
    </nav>
    <div><router-outlet /></div>
  `,
  host: { class: 'page' },
  styles: `
    nav {
      margin-top: calc(-1 * var(--space-1));
    }
  `,
})
export class WorkPage {
  protected readonly tabs = WORK_TABS;
}
