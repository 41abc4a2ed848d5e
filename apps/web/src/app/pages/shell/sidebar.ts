import { Component, computed, inject, input, signal } from '@angular/core';
import { Router, RouterLink } from '@angular/router';
import { Keyboard, Menu, Search, SquarePen, X } from 'lucide';
import { Icon } from '../../ui/icon';
import { KeyCaps, PALETTE_KEYS } from '../../ui/key-caps';
import { OnlyFor } from '../../ui/only-for';
import { Overlays } from '../../ui/overlays';
import { AccountMenu } from './account/account-menu';
import { type Destination, EXPLORER, NAVIGATION } from './navigation';
import { ThemeToggle } from './theme-toggle';

/** On a phone it is a bar, whose menu button unfolds the links. */
@Component({
  selector: 'header[csSidebar]',
  imports: [AccountMenu, Icon, KeyCaps, OnlyFor, RouterLink, ThemeToggle],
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
      <cs-only-for>
        <button type="button" class="button primary start" (click)="unfolded.set(false); overlays.compose()">
          <cs-icon [icon]="icons.SquarePen" [size]="15" />Start work
        </button>
      </cs-only-for>
      <nav aria-label="Main">
        @for (group of groups; track $index) {
          @for (item of group; track item.path) {
            <a
              [class.apart]="$first && group !== groups[0]"
              [routerLink]="item.path"
              [attr.aria-current]="isCurrent(item) ? 'page' : null"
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
        }
      </nav>
      <cs-account-menu />
      <div class="end">
        <cs-theme-toggle class="grow" />
        <a
          class="button quiet icon-only"
          [routerLink]="explorer.path"
          [attr.aria-label]="explorer.label"
          [title]="explorer.label"
          (click)="unfolded.set(false)"
        >
          <cs-icon [icon]="explorer.icon" />
        </a>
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
  private readonly router = inject(Router);
  private readonly section = computed(() => {
    const url = this.router.lastSuccessfulNavigation()?.finalUrl;
    return url && `/${url.root.children['primary']?.segments[0]?.path ?? ''}`;
  });
  protected readonly groups = NAVIGATION;
  protected readonly explorer = EXPLORER;
  protected readonly icons = { Keyboard, Menu, Search, SquarePen, X };
  protected readonly paletteKeys = PALETTE_KEYS;
  protected readonly unfolded = signal(false);

  protected isCurrent({ path, tabs }: Destination): boolean {
    return tabs?.some((tab) => this.isCurrent(tab)) ?? path === this.section();
  }
}
