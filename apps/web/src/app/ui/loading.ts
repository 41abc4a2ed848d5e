import { Component } from '@angular/core';

/** A skeleton. It fades in late, so a quick answer never flashes it. */
@Component({
  selector: 'cs-loading',
  template: `<span class="visually-hidden">Loading</span>
    <div></div>
    <div></div>
    <div></div>`,
  host: { role: 'status' },
  styles: `
    :host {
      display: grid;
      gap: var(--space-2);
      animation: appear 0.3s 0.2s backwards;
    }
    div {
      height: 48px;
      border-radius: var(--radius-lg);
      background: var(--surface-hover);
    }
    div:nth-of-type(2) {
      opacity: 0.6;
    }
    div:nth-of-type(3) {
      opacity: 0.3;
    }
    @keyframes appear {
      from {
        opacity: 0;
      }
    }
  `,
})
export class Loading {}
