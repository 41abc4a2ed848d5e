import { computed, DestroyRef, inject, Injectable, signal } from '@angular/core';
import type { IconNode } from 'lucide';

const STORAGE_KEY = 'countersign.keys';
const TYPING = 'input:not([type=checkbox]), textarea, select, [contenteditable], dialog, [role=menu]';
const SEQUENCE_MS = 1500;

/** Something that the palette offers, and that may have keys of its own. */
export interface Shortcut {
  label: string;
  icon: IconNode;
  /** One key, or two with a space between them that are pressed in turn. */
  keys?: string;
  run: () => unknown;
}

export interface ShortcutGroup {
  heading: string;
  shortcuts: readonly Shortcut[];
}

/** What the pages on screen can do. The palette, the list of keys and the keys themselves all read it. */
@Injectable({ providedIn: 'root' })
export class Shortcuts {
  private readonly offers = signal<readonly (() => ShortcutGroup)[]>([]);
  private readonly keysWanted = signal(localStorage.getItem(STORAGE_KEY) !== 'off');
  private previous = { key: '', at: 0 };

  /** Speech input types letters, so single keys can be turned off. */
  readonly keysEnabled = this.keysWanted.asReadonly();
  /** The innermost page comes first. */
  readonly groups = computed(() =>
    this.offers()
      .map((offer) => offer())
      .filter(({ shortcuts }) => shortcuts.length > 0),
  );

  /** Holds for as long as the caller lives. `shortcuts` may read signals. Call this in an injection context. */
  offer(heading: string, shortcuts: () => readonly Shortcut[], { last = false } = {}): void {
    const offer = (): ShortcutGroup => ({ heading, shortcuts: shortcuts() });
    this.offers.update((offers) => (last ? [...offers, offer] : [offer, ...offers]));
    inject(DestroyRef).onDestroy(() => this.offers.update((offers) => offers.filter((one) => one !== offer)));
  }

  enableKeys(enabled: boolean): void {
    this.keysWanted.set(enabled);
    localStorage.setItem(STORAGE_KEY, enabled ? 'on' : 'off');
  }

  press(event: KeyboardEvent): void {
    const typing = event.target instanceof Element && event.target.closest(TYPING);
    if (!this.keysEnabled() || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const all = this.groups().flatMap(({ shortcuts }) => shortcuts);
    const first = event.timeStamp - this.previous.at < SEQUENCE_MS ? this.previous.key : '';
    const pressed = all.some(({ keys }) => keys?.startsWith(`${first} `))
      ? `${first} ${event.key}`
      : event.key;
    this.previous = { key: pressed, at: event.timeStamp };
    const shortcut = all.find(({ keys }) => keys === pressed);
    if (!shortcut) return;
    // The letter would otherwise be typed into a field that the shortcut opens.
    event.preventDefault();
    shortcut.run();
  }
}
