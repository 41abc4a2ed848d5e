import { afterNextRender, Component, type ElementRef, input, output, viewChild } from '@angular/core';
import { X } from 'lucide';
import { Icon } from './icon';

let nextId = 0;

/** A native modal dialog that is open for as long as it is rendered. Remove it when `closed` fires. */
@Component({
  selector: 'cs-dialog',
  imports: [Icon],
  template: `
    <dialog #dialog [attr.aria-labelledby]="headingId" (close)="closed.emit()">
      <h2 [id]="headingId">{{ heading() }}</h2>
      <ng-content />
      <!-- Last in the document, so that the first field gets the focus. -->
      <button type="button" class="button quiet icon-only" aria-label="Close" (click)="close()">
        <cs-icon [icon]="closeIcon" />
      </button>
    </dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
    h2 {
      margin: 0 var(--space-6) var(--space-4) 0;
      font-size: var(--text-lg);
    }
    button {
      position: absolute;
      inset: var(--space-4) var(--space-4) auto auto;
    }
  `,
})
export class Dialog {
  readonly heading = input.required<string>();
  readonly closed = output();
  protected readonly headingId = `dialog-heading-${nextId++}`;
  protected readonly closeIcon = X;
  private readonly dialog = viewChild.required<ElementRef<HTMLDialogElement>>('dialog');

  constructor() {
    afterNextRender(() => this.dialog().nativeElement.showModal());
  }

  /** Unlike plain removal, this gives the focus back to whatever opened the dialog. */
  close(): void {
    this.dialog().nativeElement.close();
  }
}
