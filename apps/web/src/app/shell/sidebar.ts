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
    <nav #nav aria-label="Main">
      @for (item of items; track item.path) {
        <a
          #link
          [routerLink]="item.path"
          routerLinkActive
          ariaCurrentWhenActive="page"
          [routerLinkActiveOptions]="matching(item.path)"
          (isActiveChange)="$event && centre(link, nav)"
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

  /** On a phone the links are one row that scrolls sideways. */
  protected centre(link: HTMLElement, nav: HTMLElement): void {
    nav.scrollLeft = link.offsetLeft - (nav.clientWidth - link.offsetWidth) / 2;
  }

  protected matching(path: string): Partial<IsActiveMatchOptions> {
    return { paths: path === '/' ? 'exact' : 'subset', queryParams: 'ignored' };
  }
}
