import { Component, input } from '@angular/core';

@Component({
  selector: 'cs-diff-stat',
  template: `
    <span class="toned" data-tone="success">+{{ additions() }}</span>
    <span class="toned" data-tone="danger">−{{ deletions() }}</span>
  `,
  host: {
    role: 'img',
    class: 'mono',
    '[attr.aria-label]': '`Lines: ${additions()} added, ${deletions()} deleted`',
  },
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      gap: 6px;
    }
  `,
})
export class DiffStat {
  readonly additions = input.required<number>();
  readonly deletions = input.required<number>();
}
