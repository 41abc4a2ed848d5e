import { Component, computed, input } from '@angular/core';

export const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘K' : 'Ctrl+K';

/** Keys that are pressed in turn, with a space between them. */
@Component({
  selector: 'cs-key-caps',
  template: `
    @for (key of caps(); track $index) {
      <kbd>{{ key }}</kbd>
    }
  `,
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      gap: 3px;
    }
  `,
})
export class KeyCaps {
  readonly keys = input.required<string>();
  protected readonly caps = computed(() =>
    this.keys()
      .split(' ')
      .map((key) => key.replace(/^[A-Z]$/, 'Shift+$&')),
  );
}
