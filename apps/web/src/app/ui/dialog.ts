import { afterNextRender, Component, type ElementRef, inject, input, output, viewChild } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { NavigationStart, Router } from '@angular/router';
import { X } from 'lucide';
import { Icon } from './icon';

let nextId = 0;

/**
 * A native modal dialog that is open for as long as it is rendered. Remove it when `closed` fires. It closes when the
 * address changes, so that it never acts on one thing over the page of another.
 */
@Component({
  selector: 'cs-dialog',
  imports: [Icon],
  template: `
    <dialog #dialog [attr.aria-labelledby]="headingId" (close)="close()">
      <div class="title">
        <h2 [id]="headingId">{{ heading() }}</h2>
        @if (subject(); as subject) {
          <p class="muted user-text" [textContent]="subject"></p>
        }
      </div>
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
    .title {
      margin: 0 var(--space-6) var(--space-4) 0;
    }
    h2 {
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
  /** Names what it acts on. */
  readonly subject = input<string>();
  readonly closed = output();
  protected readonly headingId = `dialog-heading-${nextId++}`;
  protected readonly closeIcon = X;
  private readonly dialog = viewChild.required<ElementRef<HTMLDialogElement>>('dialog');
  private isOpen = false;

  constructor() {
    afterNextRender(() => {
      this.dialog().nativeElement.showModal();
      this.isOpen = true;
    });
    inject(Router)
      .events.pipe(takeUntilDestroyed())
      .subscribe((event) => {
        if (event instanceof NavigationStart) this.close();
      });
  }

  /** Unlike plain removal, this gives the focus back to whatever opened the dialog. */
  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.dialog().nativeElement.close();
    // The browser's own event comes later, when the page may be gone.
    this.closed.emit();
  }
}
