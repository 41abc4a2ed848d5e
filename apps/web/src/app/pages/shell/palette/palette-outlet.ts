import { Component, inject } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { NavigationStart, Router } from '@angular/router';
import { Keyboard, Plus } from 'lucide';
import { Dialog } from '../../../ui/dialog';
import { NotLoaded } from '../../../ui/not-loaded';
import { Overlays } from '../../../ui/overlays';
import { Shortcuts } from '../../../ui/shortcuts';
import { RunComposer } from '../../../widgets/composer/run-composer';
import { NAVIGATION } from '../navigation';
import { CommandPalette } from './command-palette';
import { KeysDialog } from './keys-dialog';

/** Listens for keys, offers what works on every page, and loads the dialogs for those when they are wanted. */
@Component({
  selector: 'cs-palette-outlet',
  imports: [CommandPalette, Dialog, KeysDialog, NotLoaded, RunComposer],
  template: `
    @defer (when overlays.shown(); prefetch on idle) {
      @switch (overlays.shown()) {
        @case ('palette') {
          <cs-command-palette (closed)="overlays.hide('palette')" />
        }
        @case ('keys') {
          <cs-keys-dialog (closed)="overlays.hide('keys')" />
        }
        @case ('composer') {
          <cs-dialog heading="New run" (closed)="overlays.hide('composer')"><cs-run-composer /></cs-dialog>
        }
      }
    } @error {
      @if (overlays.shown(); as shown) {
        <cs-dialog heading="Reload the page" (closed)="overlays.hide(shown)"><cs-not-loaded /></cs-dialog>
      }
    }
  `,
  host: {
    '(document:keydown)': 'shortcuts.press($event)',
    '(document:keydown.control.k)': 'togglePalette($event)',
    '(document:keydown.meta.k)': 'togglePalette($event)',
  },
})
export class PaletteOutlet {
  protected readonly shortcuts = inject(Shortcuts);
  protected readonly overlays = inject(Overlays);

  constructor() {
    const router = inject(Router);
    this.shortcuts.offer('Go to', () =>
      NAVIGATION.map(({ path, ...item }) => ({ ...item, run: () => router.navigateByUrl(path) })),
    );
    this.shortcuts.offer('Anywhere', () => [
      { label: 'New run', icon: Plus, keys: 'N', run: () => this.overlays.show('composer') },
      { label: 'Keyboard shortcuts', icon: Keyboard, keys: '?', run: () => this.overlays.show('keys') },
    ]);
    // Its actions are those of the page that it was opened on.
    router.events.pipe(takeUntilDestroyed()).subscribe((event) => {
      if (event instanceof NavigationStart) this.overlays.hide('palette');
    });
  }

  protected togglePalette(event: Event): void {
    event.preventDefault();
    const open = document.querySelector<HTMLDialogElement>('dialog[open]');
    // Leaving from within another dialog would lose what was typed there.
    if (!open) this.overlays.show('palette');
    else if (this.overlays.shown() === 'palette') open.close();
  }
}
