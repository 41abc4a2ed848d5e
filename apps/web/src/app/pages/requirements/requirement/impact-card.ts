import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { StatusBadge } from '../../../ui/status-badge';
import type { ImpactView } from './requirement-view';

@Component({
  selector: 'section[csImpactCard]',
  imports: [RouterLink, StatusBadge],
  template: `
    <div class="card-header"><h2>What the amendment affects</h2></div>
    <ul class="rows">
      @for (chunk of impact().chunks; track $index) {
        <li>
          <div class="cluster">
            <a [routerLink]="chunk.path">The chunk {{ chunk.key }}</a
            ><cs-status-badge [status]="chunk.status" />
          </div>
          @for (criterion of chunk.criteria; track $index) {
            <p class="small"><span class="muted">Changed or dropped:</span> {{ criterion }}</p>
          }
        </li>
      } @empty {
        <li class="muted small">Every criterion that a chunk covers still holds.</li>
      }
      @for (criterion of impact().uncovered; track $index) {
        <li class="small"><span class="muted">No chunk covers:</span> {{ criterion }}</li>
      }
    </ul>
  `,
  host: { class: 'card', 'aria-label': 'What the amendment affects' },
})
export class ImpactCard {
  readonly impact = input.required<ImpactView>();
}
