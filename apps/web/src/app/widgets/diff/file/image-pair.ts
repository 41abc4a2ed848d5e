import { Component, input } from '@angular/core';
import type { ImageSide } from '../diff-contents';

@Component({
  selector: 'cs-image-pair',
  template: `
    @for (side of sides(); track side.url) {
      <figure>
        <figcaption class="muted small">{{ side.label }}</figcaption>
        <img loading="lazy" [src]="side.url" [alt]="side.label + ': ' + path()" />
      </figure>
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-wrap: wrap;
      gap: var(--space-4);
      padding: var(--space-4);
    }
    figure {
      flex: 1 1 240px;
      min-width: 0;
      margin: 0;
    }
    img {
      max-width: 100%;
      outline: 1px solid var(--border);
      background: repeating-conic-gradient(var(--border) 0 25%, var(--surface) 0 50%) 0 0 / 16px 16px;
    }
  `,
})
export class ImagePair {
  readonly path = input.required<string>();
  readonly sides = input.required<readonly ImageSide[]>();
}
