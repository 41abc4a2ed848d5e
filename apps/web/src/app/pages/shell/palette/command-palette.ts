import {
  afterNextRender,
  Component,
  computed,
  type ElementRef,
  inject,
  linkedSignal,
  output,
  viewChild,
} from '@angular/core';
import { Search } from 'lucide';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { KeyCaps } from '../../../ui/key-caps';
import type { Shortcut } from '../../../ui/shortcuts';
import { PaletteFacade } from './palette.facade';

/** A combobox in a modal dialog, which is open for as long as it is rendered. */
@Component({
  selector: 'cs-command-palette',
  imports: [ErrorMessage, Icon, KeyCaps],
  providers: [PaletteFacade],
  templateUrl: './command-palette.html',
  styleUrl: './command-palette.css',
})
export class CommandPalette {
  readonly closed = output();

  protected readonly facade = inject(PaletteFacade);
  protected readonly searchIcon = Search;
  protected readonly options = computed(() => this.facade.groups().flatMap(({ shortcuts }) => shortcuts));
  protected readonly active = linkedSignal({ source: this.facade.text, computation: () => 0 });
  private readonly dialog = viewChild.required<ElementRef<HTMLDialogElement>>('dialog');

  constructor() {
    afterNextRender(() => this.dialog().nativeElement.showModal());
  }

  protected move(by: 1 | -1, event: Event): void {
    event.preventDefault();
    const count = Math.max(this.options().length, 1);
    this.active.update((index) => (index + by + count) % count);
    document.getElementById(`palette-option-${this.active()}`)?.scrollIntoView({ block: 'nearest' });
  }

  protected choose(shortcut: Shortcut | undefined, event: Event): void {
    // Enter would otherwise go on to press whatever gets the focus back.
    event.preventDefault();
    if (!shortcut) return;
    this.dialog().nativeElement.close();
    shortcut.run();
  }
}
