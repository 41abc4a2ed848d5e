import { Component, input } from '@angular/core';
import { StatusIcon } from '../../ui/status-icon';
import type { EvidenceView } from './evidence-view';

@Component({
  selector: 'cs-verdict-line',
  imports: [StatusIcon],
  template: `<cs-status-icon [status]="verdict().status" /><strong class="grow">{{
      verdict().text
    }}</strong>`,
  styles: `
    :host {
      display: flex;
      gap: var(--space-2);
      overflow-wrap: anywhere;
    }
    strong {
      font-weight: 520;
    }
  `,
})
export class VerdictLine {
  readonly verdict = input.required<EvidenceView['verdict']>();
}
