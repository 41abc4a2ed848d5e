import { Component, input } from '@angular/core';
import type { Fact } from './facts';

@Component({
  selector: 'cs-fact-list',
  template: `
    @for (fact of facts(); track $index) {
      <p class="user-text">
        @if (fact.name) {
          <span class="muted">{{ fact.name }}:&ngsp;</span>
        }
        <span>{{ fact.value }}</span>
      </p>
    }
  `,
})
export class FactList {
  readonly facts = input.required<readonly Fact[]>();
}
