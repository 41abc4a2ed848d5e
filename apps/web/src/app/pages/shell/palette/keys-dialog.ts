import { Component, computed, inject, output } from '@angular/core';
import { Dialog } from '../../../ui/dialog';
import { KeyCaps, PALETTE_KEYS } from '../../../ui/key-caps';
import { Shortcuts } from '../../../ui/shortcuts';

@Component({
  selector: 'cs-keys-dialog',
  imports: [Dialog, KeyCaps],
  template: `
    <cs-dialog heading="Keyboard shortcuts" (closed)="closed.emit()">
      <div class="stack small">
        <label class="cluster">
          <input
            #enabled
            type="checkbox"
            [checked]="shortcuts.keysEnabled()"
            (change)="shortcuts.enableKeys(enabled.checked)"
          />
          Use these keys
        </label>
        <div class="groups">
          @for (group of groups(); track group.heading) {
            <section [attr.aria-label]="group.heading">
              <h3 class="muted">{{ group.heading }}</h3>
              <dl>
                @for (shortcut of group.shortcuts; track shortcut.label) {
                  @if (shortcut.keys; as keys) {
                    <div>
                      <dt>{{ shortcut.label }}</dt>
                      <dd><cs-key-caps [keys]="keys" /></dd>
                    </div>
                  }
                }
              </dl>
            </section>
          }
        </div>
        <p class="muted">
          <cs-key-caps [keys]="paletteKeys" /> always opens the palette. A session and its diff add the keys
          for review.
        </p>
      </div>
    </cs-dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
    .groups {
      columns: 2 200px;
      column-gap: var(--space-6);
    }
    section {
      padding-bottom: var(--space-3);
      break-inside: avoid;
    }
    h3 {
      font-size: var(--text-xs);
    }
    dl div {
      display: flex;
      justify-content: space-between;
      padding-block: 3px;
    }
  `,
})
export class KeysDialog {
  readonly closed = output();
  protected readonly shortcuts = inject(Shortcuts);
  protected readonly paletteKeys = PALETTE_KEYS;
  protected readonly groups = computed(() =>
    this.shortcuts.groups().filter(({ shortcuts }) => shortcuts.some(({ keys }) => keys)),
  );
}
