import { Component, inject, input, signal } from '@angular/core';
import { type IsActiveMatchOptions, RouterLink, RouterLinkActive } from '@angular/router';
import { Keyboard, Menu, Search, X } from 'lucide';
import { Icon } from '../../ui/icon';
import { KeyCaps, PALETTE_KEYS } from '../../ui/key-caps';
import { Overlays } from '../../ui/overlays';
import { AccountMenu } from './account/account-menu';
import { NAVIGATION } from './navigation';
import { ThemeToggle } from './theme-toggle';

/** On a phone it is a bar, whose menu button unfolds the links. */
@Component({
  selector: 'header[csSidebar]',
  imports: [AccountMenu, Icon, KeyCaps, RouterLink, RouterLinkActive, ThemeToggle],
  template: `
    <a class="brand" routerLink="/" (click)="unfolded.set(false)"
      ><img src="logo.svg" alt="" width="22" height="22" />Countersign</a
    >
    <button type="button" class="button search" (click)="overlays.show('palette')">
      <cs-icon [icon]="icons.Search" [size]="15" /><span class="grow">Search</span
      ><cs-key-caps [keys]="paletteKeys" />
    </button>
    <button
      type="button"
      class="button unfold"
      aria-controls="main-menu"
      [attr.aria-expanded]="unfolded()"
      (click)="unfolded.set(!unfolded())"
    >
      <cs-icon [icon]="unfolded() ? icons.X : icons.Menu" />Menu
      @if (waitingQuestions() > 0) {
        <span class="count" data-tone="accent"
          >{{ waitingQuestions() }}<span class="visually-hidden"> waiting</span></span
        >
      }
    </button>
    <div id="main-menu" [class.unfolded]="unfolded()">
      <nav aria-label="Main">
        @for (item of items; track item.path) {
          <a
            [routerLink]="item.path"
            routerLinkActive
            ariaCurrentWhenActive="page"
            [routerLinkActiveOptions]="matching(item.path)"
            (click)="unfolded.set(false)"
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
      <cs-account-menu />
      <div class="end">
        <cs-theme-toggle />
        <button
          type="button"
          class="button quiet icon-only keys"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          (click)="overlays.show('keys')"
        >
          <cs-icon [icon]="icons.Keyboard" />
        </button>
      </div>
    </div>
  `,
  styleUrl: './sidebar.css',
})
export class Sidebar {
  readonly waitingQuestions = input.required<number>();

  protected readonly overlays = inject(Overlays);
  protected readonly items = NAVIGATION;
  protected readonly icons = { Keyboard, Menu, Search, X };
  protected readonly paletteKeys = PALETTE_KEYS;
  protected readonly unfolded = signal(false);

  protected matching(path: string): Partial<IsActiveMatchOptions> {
    return { paths: path === '/' ? 'exact' : 'subset', queryParams: 'ignored' };
  }
}
