import {
  afterNextRender,
  Component,
  type ElementRef,
  inject,
  Injector,
  input,
  viewChild,
} from '@angular/core';
import { FormsModule } from '@angular/forms';
import { draft } from '../../../data/drafts';
import { ErrorMessage } from '../../../ui/error-message';
import { NewerText } from '../../../ui/newer-text';
import { commitMessageKey } from '../session-view';
import { OverviewFacade } from './overview.facade';

@Component({
  selector: 'section[csCommitMessage]',
  imports: [ErrorMessage, FormsModule, NewerText],
  template: `
    <div class="cluster">
      <h2 class="grow">Commit message</h2>
      @if (editable()) {
        <button
          type="button"
          class="button quiet small"
          aria-label="Edit the commit message"
          (click)="edit()"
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
        @if ((began() ?? message()) !== message() && !save.pending()) {
          <cs-newer-text [text]="message()" (seen)="began.set(message()); save.clearError()" />
        }
        <cs-error-message [error]="save.error()" />
        <div class="form-actions">
          <button type="button" class="button small" (click)="stopEditing()">Cancel</button>

          <button type="submit" class="button small primary" [disabled]="save.pending()">Save</button>
        </div>
      </form>
    }
  `,
  host: { class: 'stack' },
})
export class CommitMessage {
  readonly message = input.required<string>();
  readonly editable = input.required<boolean>();
  private readonly facade = inject(OverviewFacade);
  protected readonly save = this.facade.setCommitMessage;
  /** Apart from `message`, so that a live update leaves an edit alone. */
  protected readonly draft = draft<string | undefined>(
    () => commitMessageKey(this.facade.sessionId()),
    undefined,
  );
  protected readonly began = draft<string | undefined>(
    () => `${commitMessageKey(this.facade.sessionId())}.began`,
    undefined,
  );
  private readonly editor = viewChild<ElementRef<HTMLTextAreaElement>>('editor');
  private readonly injector = inject(Injector);

  protected edit(): void {
    this.began.set(this.began() ?? this.message());
    this.draft.set(this.draft() ?? this.message());
    afterNextRender(() => this.editor()?.nativeElement.focus(), { injector: this.injector });
  }

  protected async submit(): Promise<void> {
    if (await this.save.run(this.draft() ?? '', this.began())) this.stopEditing();
  }

  protected stopEditing(): void {
    this.draft.set(undefined);
    this.began.set(undefined);
    this.save.clearError();
  }
}
