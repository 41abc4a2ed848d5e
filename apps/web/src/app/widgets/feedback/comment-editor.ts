import {
  afterNextRender,
  Component,
  computed,
  type ElementRef,
  inject,
  input,
  viewChild,
} from '@angular/core';
import { command } from '../../data/command';
import { ErrorMessage } from '../../ui/error-message';
import { FOCUS_AT_REST } from '../../ui/focus-keeper';
import { CommentDrafts, type Draft } from './comment-drafts';

@Component({
  selector: 'cs-comment-editor',
  imports: [ErrorMessage],
  template: `
    <textarea
      #field
      class="input"
      rows="3"
      aria-label="Comment"
      placeholder="What should change here?"
      [value]="text()"
      [readOnly]="save.pending()"
      (input)="drafts.type(draft(), field.value)"
      (focus)="drafts.activeKey = draft().comment.key"
      (keydown.control.enter)="save.run()"
      (keydown.meta.enter)="save.run()"
      (keydown.escape)="closeIfEmpty()"
    ></textarea>
    <cs-error-message [error]="save.error()" />
    <div class="form-actions">
      <ng-content />
      <button type="button" class="button small" (click)="drafts.close(draft())">Cancel</button>
      <button
        type="button"
        class="button small primary"
        [disabled]="save.pending() || !text().trim()"
        (click)="save.run()"
      >
        {{ draft().range ? 'Add to review' : 'Save' }}
      </button>
    </div>
  `,
  styles: `
    :host {
      display: grid;
      gap: var(--space-2);
    }
    .form-actions {
      margin: 0;
    }
  `,
})
export class CommentEditor {
  readonly draft = input.required<Draft>();

  protected readonly drafts = inject(CommentDrafts);
  protected readonly text = computed(() => this.drafts.textOf(this.draft()));
  protected readonly save = command(() => this.drafts.save(this.draft()));
  private readonly field = viewChild.required<ElementRef<HTMLTextAreaElement>>('field');

  constructor() {
    // When an update moves the editor, the typing goes on in it instead of reaching the page's keys.
    afterNextRender(() => {
      const [{ comment }, opener] = [this.draft(), this.drafts.openerOf(this.draft())];
      const isFree = document.activeElement === opener || document.activeElement?.matches(FOCUS_AT_REST);
      if (isFree && this.drafts.activeKey === comment.key)
        this.field().nativeElement.focus({ preventScroll: document.activeElement !== opener });
    });
  }

  protected closeIfEmpty(): void {
    if (this.text().trim() === '') this.drafts.close(this.draft());
  }
}
