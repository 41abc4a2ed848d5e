import { Component, computed, input } from '@angular/core';

/** A message from the server, with the commands that it quotes in backticks set as code. All of it is text. */
@Component({
  selector: 'cs-sentence',
  template: `
    @for (part of parts(); track $index) {
      @if ($odd) {
        <code>{{ part }}</code>
      } @else {
        <span>{{ part }}</span>
      }
    }
  `,
  styles: `
    :host {
      white-space: pre-line;
      overflow-wrap: anywhere;
    }
    code {
      padding: 1px var(--space-1);
      border-radius: 4px;
      background: color-mix(in srgb, var(--text) 7%, transparent);
      color: var(--text);
      font-size: 0.9em;
      font-weight: 400;
      box-decoration-break: clone;
    }
  `,
})
export class Sentence {
  readonly text = input.required<string>();
  protected readonly parts = computed(() => this.text().split(/`([^`\n]+)`/));
}
