import { Component } from '@angular/core';
import { Notice } from '../../ui/notice';

@Component({
  selector: 'cs-offline-banner',
  imports: [Notice],
  template: `<cs-notice tone="warning"
    ><strong>Offline.</strong> Trying to reach the server. What you see may be out of date.</cs-notice
  >`,
  styles: `
    :host {
      position: fixed;
      inset: var(--space-2) var(--space-4) auto;
      z-index: 20;
      display: flex;
      justify-content: center;
      pointer-events: none;
    }
    cs-notice {
      box-shadow: var(--shadow);
    }
  `,
})
export class OfflineBanner {}
