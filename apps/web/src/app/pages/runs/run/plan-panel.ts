import { Component, computed, inject, input } from '@angular/core';
import { Router, RouterLink } from '@angular/router';
import { Pencil } from 'lucide';
import { Icon } from '../../../ui/icon';
import { Markdown } from '../../../ui/markdown/markdown';
import { OnlyFor } from '../../../ui/only-for';
import { StatusBadge } from '../../../ui/status-badge';
import { StatusIcon } from '../../../ui/status-icon';
import { PlanChanges } from '../../../widgets/plan/plan-changes';
import { PlanSteps } from '../../../widgets/plan/plan-steps';
import type { PlanView } from '../../../widgets/plan/plan-view';
import { TerminalOutput } from '../../../widgets/terminal/terminal-output';
import { ToolInput } from '../../../widgets/tool-input/tool-input';
import { PlanEditor } from './plan-editor';
import { RunActionsFacade } from './run-actions.facade';
import type { RunView } from './run-view';

/** Every version of the plan: one at a time, two compared, or the latest being edited. */
@Component({
  selector: 'section[csPlanPanel]',
  imports: [
    Icon,
    Markdown,
    OnlyFor,
    PlanChanges,
    PlanEditor,
    PlanSteps,
    RouterLink,
    StatusBadge,
    StatusIcon,
    TerminalOutput,
    ToolInput,
  ],
  templateUrl: './plan-panel.html',
  host: { class: 'card', 'aria-label': 'Plan' },
  styles: `
    :host {
      overflow: hidden;
    }
    .card-header {
      flex-wrap: wrap;
    }
    nav {
      gap: 2px;
    }
    nav a.button[aria-current] {
      background: var(--surface-hover);
      color: var(--text);
    }
    select {
      width: auto;
      min-height: calc(var(--control-height) - 6px);
      padding-block: 0;
      font-size: var(--text-xs);
    }
    .failure {
      border-top: 1px solid var(--border);
    }
    .about {
      --gap: var(--space-2);
      padding: var(--space-3) var(--space-4);
    }
  `,
})
export class PlanPanel {
  readonly run = input.required<RunView>();
  readonly plan = input.required<PlanView>();
  readonly compared = input<PlanView>();

  private readonly router = inject(Router);
  protected readonly actions = inject(RunActionsFacade);
  protected readonly editIcon = Pencil;
  protected readonly isLatest = computed(() => this.plan() === this.run().plans.at(-1));
  protected readonly others = computed(() => this.run().plans.filter((plan) => plan !== this.plan()));
  protected readonly pair = computed(() => {
    const [shown, other] = [this.plan(), this.compared()];
    if (!other) return undefined;
    return other.version < shown.version
      ? { earlier: other, later: shown }
      : { earlier: shown, later: other };
  });

  protected compareWith(version: string): void {
    void this.router.navigate([], {
      queryParams: { compare: version || null },
      queryParamsHandling: 'merge',
    });
  }
}
