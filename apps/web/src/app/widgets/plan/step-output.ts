import { Component, computed, input } from '@angular/core';
import { liveFeed } from '../../data/live-feed';
import { LoadStatus } from '../../ui/load-status';
import { TerminalOutput } from '../terminal/terminal-output';
import type { StepView } from './plan-view';
import { StepOutputPageDocument } from './plan.generated';

/** What a step prints as it runs. For a tool that prints nothing, what it returned. */
@Component({
  selector: 'cs-step-output',
  imports: [LoadStatus, TerminalOutput],
  template: `
    @if (printed.error()) {
      <cs-load-status [state]="printed" />
    }
    @if (printed.value() || step().output; as text) {
      <cs-terminal-output [text]="text" [label]="'Output of ' + step().key" />
    } @else if (step().isRunning) {
      <p class="muted small">No output yet.</p>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class StepOutput {
  readonly step = input.required<StepView>();
  protected readonly printed = liveFeed(
    computed(() => this.step().id),
    {
      kind: 'step',
      document: StepOutputPageDocument,
      pageOf: ({ step }) => step?.liveOutput,
      empty: '',
      add: (before, { text }) => before + text,
    },
  );
}
