import { Component, computed, input } from '@angular/core';
import { StatusBadge } from '../../ui/status-badge';
import { ToolInput } from '../tool-input/tool-input';
import { compareSteps } from './plan-comparison';
import type { PlanView } from './plan-view';

@Component({
  selector: 'cs-plan-changes',
  imports: [StatusBadge, ToolInput],
  template: `
    <ul class="rows" aria-label="Differences">
      @for (row of rows(); track row.key) {
        <li class="stack">
          <div class="cluster">
            <strong class="grow user-text">{{ row.description }}</strong>
            <cs-status-badge [status]="row.change" />
          </div>
          @for (side of row.sides; track side.version) {
            <p class="muted small user-text">{{ side.caption }}</p>
            <cs-tool-input [view]="side.input" />
          }
        </li>
      }
    </ul>
  `,
  styles: `
    li {
      --gap: 6px;
    }
  `,
})
export class PlanChanges {
  readonly earlier = input.required<PlanView>();
  readonly later = input.required<PlanView>();

  protected readonly rows = computed(() =>
    compareSteps(this.earlier().steps, this.later().steps).map(({ before, after, ...row }) => ({
      ...row,
      sides: [
        { version: this.earlier().version, step: before },
        { version: this.later().version, step: after },
      ].flatMap(({ version, step }) => {
        if (!step) return [];
        const oldName = step.description === row.description ? '' : ` (“${step.description}”)`;
        return [{ version, input: step.input, caption: `Plan ${version}${oldName}: ${step.facts}` }];
      }),
    })),
  );
}
