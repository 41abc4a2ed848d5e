import { Component, input } from '@angular/core';
import { LoadStatus } from '../../ui/load-status';
import { TerminalOutput } from '../terminal/terminal-output';
import { liveOutput } from './live-output';

@Component({
  selector: 'cs-validation-output',
  imports: [LoadStatus, TerminalOutput],
  host: { class: 'stack' },
  template: `
    @if (output.error()) {
      <cs-load-status [state]="output" />
    }
    @if (output.value(); as text) {
      <cs-terminal-output [text]="text" [label]="label()" />
    } @else if (output.loading()) {
      <p class="muted small">Loading the output…</p>
    } @else if (!output.error()) {
      <p class="muted small">{{ active() ? 'No output yet.' : 'It printed nothing.' }}</p>
    }
  `,
})
export class ValidationOutput {
  readonly validationId = input.required<string>();
  readonly label = input.required<string>();
  readonly active = input.required<boolean>();
  protected readonly output = liveOutput(this.validationId);
}
