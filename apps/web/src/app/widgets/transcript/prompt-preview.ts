import { Component, input } from '@angular/core';

/** What a role would be given, word for word. */
@Component({
  selector: 'cs-prompt-preview',
  template: `
    <details class="small">
      <summary class="muted">The role's instructions and the project's standards</summary>
      <pre class="card card-body user-text" [textContent]="prompt().instructions"></pre>
    </details>
    <section aria-label="Prompt">
      <pre class="card card-body user-text" [textContent]="prompt().text"></pre>
    </section>
  `,
  host: { class: 'stack' },
})
export class PromptPreview {
  readonly prompt = input.required<{ instructions: string; text: string }>();
}
