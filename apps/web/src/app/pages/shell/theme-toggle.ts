import { Component, computed, effect, inject, signal } from '@angular/core';
import { Monitor, Moon, Sun } from 'lucide';
import { Icon } from '../../ui/icon';
import { Shortcuts } from '../../ui/shortcuts';

const STORAGE_KEY = 'countersign.theme';
const THEMES = {
  system: { label: 'System theme', icon: Monitor, next: 'light' },
  light: { label: 'Light theme', icon: Sun, next: 'dark' },
  dark: { label: 'Dark theme', icon: Moon, next: 'system' },
} as const;

@Component({
  selector: 'cs-theme-toggle',
  imports: [Icon],
  template: `
    <button
      type="button"
      class="button quiet icon-only"
      [title]="theme().label"
      (click)="name.set(theme().next)"
    >
      <cs-icon [icon]="theme().icon" />
      <span class="visually-hidden">{{ theme().label }} (switch to {{ theme().next }})</span>
    </button>
  `,
})
export class ThemeToggle {
  protected readonly name = signal(storedTheme());
  protected readonly theme = computed(() => THEMES[this.name()]);

  constructor() {
    inject(Shortcuts).offer(
      'Theme',
      () =>
        (['light', 'dark', 'system'] as const).map((name) => ({
          ...THEMES[name],
          run: () => this.name.set(name),
        })),
      { last: true },
    );
    effect(() => {
      document.documentElement.setAttribute('data-theme', this.name());
      localStorage.setItem(STORAGE_KEY, this.name());
    });
  }
}

function storedTheme(): keyof typeof THEMES {
  const stored = localStorage.getItem(STORAGE_KEY);
  return stored === 'light' || stored === 'dark' ? stored : 'system';
}
