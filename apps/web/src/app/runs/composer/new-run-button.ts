import { Component, signal } from '@angular/core';
import { Plus } from 'lucide';
import { Dialog } from '../../ui/dialog';
import { Icon } from '../../ui/icon';
import { RunComposer } from './run-composer';

/** Opens the composer over any page. */
@Component({
  selector: 'cs-new-run-button',
  imports: [Dialog, Icon, RunComposer],
  template: `
    <button type="button" class="button" (click)="composing.set(true)">
      <cs-icon [icon]="icon" />New run
    </button>
    @defer (when composing(); prefetch on idle) {
      @if (composing()) {
        <cs-dialog heading="Start a run" (closed)="composing.set(false)"><cs-run-composer /></cs-dialog>
      }
    }
  `,
})
export class NewRunButton {
  protected readonly composing = signal(false);
  protected readonly icon = Plus;
}
