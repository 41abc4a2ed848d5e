import { Component, input } from '@angular/core';
import { type IsActiveMatchOptions, RouterLink, RouterLinkActive } from '@angular/router';
import { Icon } from '../ui/icon';
import { NAVIGATION } from './navigation';
import { ThemeToggle } from './theme-toggle';

@Component({
  selector: 'header[csSidebar]',
  imports: [Icon, RouterLink, RouterLinkActive, ThemeToggle],
  template: `
    <a class="brand" routerLink="/"><img src="logo.svg" alt="" width="22" height="22" />Countersign</a>
    <nav aria-label="Main">
      @for (item of items; track item.path) {
        <a
          [routerLink]="item.path"
          routerLinkActive
          ariaCurrentWhenActive="page"
          [routerLinkActiveOptions]="matching(item.path)"
        >
          <cs-icon [icon]="item.icon" />
          <span class="grow">{{ item.label }}</span>
          @if (item.path === '/' && waitingQuestions() > 0) {
            <span class="count" data-tone="accent"
              >{{ waitingQuestions() }}<span class="visually-hidden"> waiting</span></span
            >
          }
        </a>
      }
    </nav>
    <cs-theme-toggle />
  `,
  styleUrl: './sidebar.css',
})
export class Sidebar {
  readonly waitingQuestions = input.required<number>();
  protected readonly items = NAVIGATION;

  protected matching(path: string): Partial<IsActiveMatchOptions> {
    return { paths: path === '/' ? 'exact' : 'subset', queryParams: 'ignored' };
  }
}
