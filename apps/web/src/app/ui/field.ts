import { Component, input } from '@angular/core';

/** Labels the one control inside it. Give that control the class `input`. */
@Component({
  selector: 'label[csField]',
  template: `
    <span class="name">{{ csField() }}</span>
    <ng-content />
    @if (hint(); as hint) {
      <span class="hint">{{ hint }}</span>
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: var(--space-1);
    }
    .name {
      font-size: var(--text-sm);
      font-weight: 550;
    }
    .hint {
      color: var(--text-muted);
      font-size: var(--text-xs);
    }
  `,
})
export class Field {
  readonly csField = input.required<string>();
  readonly hint = input<string>();
}
