import { Component, inject } from '@angular/core';
import { Toasts } from './toasts';

@Component({
  selector: 'cs-toast-outlet',
  template: `
    @if (toasts.message(); as message) {
      <p>{{ message }}</p>
    }
  `,
  host: { role: 'status' },
  styles: `
    :host {
      position: fixed;
      inset: auto var(--space-4) var(--space-5);
      z-index: 20;
      display: flex;
      justify-content: center;
      pointer-events: none;
    }
    p {
      padding: var(--space-2) var(--space-4);
      border-radius: var(--radius-lg);
      background: var(--text);
      box-shadow: var(--shadow);
      color: var(--canvas);
      font-size: var(--text-sm);
    }
  `,
})
export class ToastOutlet {
  protected readonly toasts = inject(Toasts);
}
