import { computed, linkedSignal, type Signal, signal } from '@angular/core';
import type { DiffLayout } from './model/diff-rows';

const LAYOUT_KEY = 'countersign.diff.layout';

/** What this browser remembers of a review: the layout, and which versions of files were viewed. */
export class ReviewMemory {
  private readonly viewedKey = computed(() => `countersign.diff.viewed.${this.sessionId()}`);
  private readonly viewed = linkedSignal(() => new Set(read(this.viewedKey())?.split('\0')));
  private readonly chosenLayout = signal<DiffLayout>(read(LAYOUT_KEY) === 'unified' ? 'unified' : 'split');
  readonly layout = this.chosenLayout.asReadonly();

  constructor(private readonly sessionId: Signal<string>) {}

  setLayout(layout: DiffLayout): void {
    this.chosenLayout.set(layout);
    write(LAYOUT_KEY, layout);
  }

  isViewed(version: string): boolean {
    return this.viewed().has(version);
  }

  toggleViewed(version: string): void {
    const viewed = new Set(this.viewed());
    if (!viewed.delete(version)) viewed.add(version);
    this.viewed.set(viewed);
    write(this.viewedKey(), [...viewed].join('\0'));
  }
}

function read(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {
    // Storage is full or switched off. The choice still holds until the page is closed.
  }
}
