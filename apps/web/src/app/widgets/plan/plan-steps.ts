import { Component, computed, input, linkedSignal, viewChildren } from '@angular/core';
import { stopwatch } from '../../ui/stopwatch';
import { DependencyGraph } from '../graph/dependency-graph';
import { type StepView, toGraphNode } from './plan-view';
import { StepRow } from './step-row';

/** A plan's steps as a graph and as a list. Choosing a node opens its row. */
@Component({
  selector: 'cs-plan-steps',
  imports: [DependencyGraph, StepRow],
  template: `
    @if (steps().length > 1) {
      <cs-dependency-graph
        label="Graph of the steps"
        [nodes]="nodes()"
        [selected]="selected()"
        (chosen)="reveal($event)"
      />
    }
    <ol aria-label="Steps">
      @for (step of steps(); track step.id) {
        <li csStepRow [step]="step" [now]="now()"></li>
      }
    </ol>
  `,
  styles: `
    cs-dependency-graph {
      border-top: 1px solid var(--border);
    }
  `,
})
export class PlanSteps {
  readonly steps = input.required<readonly StepView[]>();

  private readonly rows = viewChildren(StepRow);
  /** Changes only with the plan's version. */
  private readonly firstId = computed(() => this.steps()[0]?.id);
  protected readonly selected = linkedSignal<string | undefined, string | undefined>({
    source: this.firstId,
    computation: () => undefined,
  });
  protected readonly now = stopwatch(computed(() => this.steps().some(({ isRunning }) => isRunning)));
  protected readonly nodes = computed(() => this.steps().map((step) => toGraphNode(step, this.now())));

  protected reveal(key: string): void {
    this.selected.set(key);
    this.rows()
      .find((row) => row.step().key === key)
      ?.reveal();
  }
}
