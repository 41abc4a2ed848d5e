import { Component, inject } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { NavigationStart, Router } from '@angular/router';
import { CircleDot, Keyboard, Lightbulb, SquarePen } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { Dialog } from '../../../ui/dialog';
import { NotLoaded } from '../../../ui/not-loaded';
import { Overlays } from '../../../ui/overlays';
import { Shortcuts } from '../../../ui/shortcuts';
import { Composer } from '../../../widgets/composer/composer';
import { DESTINATIONS } from '../navigation';
import { CommandPalette } from './command-palette';
import { KeysDialog } from './keys-dialog';

/** Listens for keys, offers what works on every page, and loads the dialogs for those when they are wanted. */
@Component({
  selector: 'cs-palette-outlet',
  imports: [CommandPalette, Composer, Dialog, KeysDialog, NotLoaded],
  template: `
    @defer (when overlays.shown(); prefetch on idle) {
      @switch (overlays.shown()) {
        @case ('palette') {
          <cs-command-palette (closed)="overlays.hide('palette')" />
        }
        @case ('keys') {
          <cs-keys-dialog (closed)="overlays.hide('keys')" />
        }
      }
    } @error {
      @if (overlays.shown(); as shown) {
        <cs-dialog heading="Reload the page" (closed)="overlays.hide(shown)"><cs-not-loaded /></cs-dialog>
      }
    }
    <!-- Apart, so that its forms are no part of what the first page fetches. -->
    @if (overlays.shown() === 'composer') {
      @defer (on immediate) {
        <cs-dialog heading="Start work" (closed)="overlays.hide('composer')">
          <cs-composer [(from)]="overlays.startingPoint" />
        </cs-dialog>
      } @error {
        <cs-dialog heading="Reload the page" (closed)="overlays.hide('composer')"
          ><cs-not-loaded
        /></cs-dialog>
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
      DESTINATIONS.map(({ path, ...item }) => ({ ...item, run: () => router.navigateByUrl(path) })),
    );
    const account = inject(MeFacade);
    const starts = [
      { label: 'Start a run from a goal', icon: SquarePen, keys: 'N', run: () => this.overlays.compose() },
      {
        label: 'Draft a requirement from an idea',
        icon: Lightbulb,
        run: () => this.overlays.compose('idea'),
      },
      { label: 'Start from an issue', icon: CircleDot, run: () => this.overlays.compose('issue') },
    ];
    this.shortcuts.offer('Anywhere', () => [
      ...(account.lacks('APPROVER') ? [] : starts),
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
