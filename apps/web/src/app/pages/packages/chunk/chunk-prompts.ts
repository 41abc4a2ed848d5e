import { Component, inject, input } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { PromptPreview } from '../../../widgets/transcript/prompt-preview';
import { PromptFacade } from './prompt.facade';

@Component({
  selector: 'cs-chunk-prompts',
  imports: [ErrorMessage, FormsModule, LoadStatus, Notice, OnlyFor, PromptPreview],
  providers: [PromptFacade],
  template: `
    <div class="cluster">
      <select class="input" aria-label="Prompt to preview" [(ngModel)]="facade.kind">
        <option value="DEVELOPER">The Developer's prompt</option>
        <option value="FIX">The fix prompt</option>
        <option value="QA">QA's prompt</option>
      </select>
      <p class="muted small grow">Built from the chunk as it is now.</p>
      @if (canSend() && facade.prompt(); as prompt) {
        <cs-only-for>
          <button
            type="button"
            class="button"
            [disabled]="facade.send.pending()"
            (click)="facade.send.run(prompt.stamp)"
          >
            Send this prompt
          </button>
        </cs-only-for>
      }
    </div>
    <cs-error-message [error]="facade.send.error()" />
    @if (facade.absence(); as absence) {
      <cs-notice role="status">{{ absence }}</cs-notice>
    } @else {
      <cs-load-status [state]="facade.state" />
    }
    @if (facade.prompt(); as prompt) {
      <cs-prompt-preview [prompt]="prompt" />
    }
  `,
  host: { class: 'stack' },
  styles: `
    select {
      width: auto;
    }
    .grow {
      flex-basis: 200px;
    }
  `,
})
export class ChunkPrompts {
  /** Autopilot sends the prompts of any chunk that is not blocked. */
  readonly canSend = input.required<boolean>();
  protected readonly facade = inject(PromptFacade);
}
