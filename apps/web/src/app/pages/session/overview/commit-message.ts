import { Component, effect, type ElementRef, inject, input, signal, viewChild } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { ErrorMessage } from '../../../ui/error-message';
import { OnlyFor } from '../../../ui/only-for';
import { OverviewFacade } from './overview.facade';

@Component({
  selector: 'section[csCommitMessage]',
  imports: [ErrorMessage, FormsModule, OnlyFor],
  template: `
    <div class="cluster">
      <h2 class="grow">Commit message</h2>
      @if (editable()) {
        <button
          type="button"
          class="button quiet small"
          aria-label="Edit the commit message"
          (click)="draft.set(draft() ?? message())"
        >
          Edit
        </button>
      }
    </div>
    @if (draft() === undefined) {
      <pre class="user-text muted">{{ message() }}</pre>
    } @else {
      <form class="stack" ngNativeValidate (ngSubmit)="submit()">
        <textarea
          #editor
          class="input"
          name="message"
          aria-label="Commit message"
          required
          [(ngModel)]="draft"
        ></textarea>
        <cs-error-message [error]="save.error()" />
        <div class="form-actions">
          <button type="button" class="button small" (click)="stopEditing()">Cancel</button>
          <cs-only-for>
            <button type="submit" class="button small primary" [disabled]="save.pending()">Save</button>
          </cs-only-for>
        </div>
      </form>
    }
  `,
  host: { class: 'stack' },
})
export class CommitMessage {
  readonly message = input.required<string>();
  readonly editable = input.required<boolean>();
  protected readonly save = inject(OverviewFacade).setCommitMessage;
  /** Apart from `message`, so that a live update leaves an edit alone. */
  protected readonly draft = signal<string | undefined>(undefined);
  private readonly editor = viewChild<ElementRef<HTMLTextAreaElement>>('editor');

  constructor() {
    effect(() => this.editor()?.nativeElement.focus());
  }

  protected async submit(): Promise<void> {
    if (await this.save.run(this.draft() ?? '')) this.stopEditing();
  }

  protected stopEditing(): void {
    this.draft.set(undefined);
    this.save.clearError();
  }
}
