import { afterNextRender, Component, type ElementRef, inject, input, viewChild } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { Notice } from '../../../ui/notice';
import { DRAFT_LISTS, type DraftForm } from './draft-form';
import { RequirementActionsFacade } from './requirement-actions.facade';

@Component({
  selector: 'cs-requirement-editor',
  imports: [ErrorMessage, Field, FormsModule, Notice],
  template: `
    @let draft = form();
    <div class="card-header">
      <h2>The next version</h2>
      <span class="muted small">Lists take one item a line.</span>
    </div>
    <form
      class="card-body stack"
      aria-label="The next version"
      ngNativeValidate
      (input)="actions.keep(draft)"
      (ngSubmit)="actions.save.run(draft)"
    >
      <label csField="Title"
        ><input #first class="input" name="title" required [(ngModel)]="draft.title"
      /></label>
      <label csField="Goal">
        <textarea class="input" name="goal" required [(ngModel)]="draft.goal"></textarea>
      </label>
      @for (list of lists; track list.name) {
        <label [csField]="list.heading">
          <textarea
            class="input"
            [name]="list.name"
            [required]="list.required"
            [(ngModel)]="draft[list.name]"
          ></textarea>
        </label>
      }
      @if (actions.newerVersion(); as number) {
        <cs-notice tone="warning" role="status"
          >Version {{ number }} arrived while you were writing. Yours will follow it, without its
          changes.</cs-notice
        >
      }
      <cs-error-message [error]="actions.save.error()" />
      <div class="form-actions">
        <button type="button" class="button" (click)="actions.discard()">Discard</button>
        <button type="submit" class="button primary" [disabled]="actions.save.pending()">
          Save for review
        </button>
      </div>
    </form>
  `,
  host: { class: 'card' },
  styles: `
    textarea.input {
      min-height: 52px;
    }
  `,
})
export class RequirementEditor {
  readonly form = input.required<DraftForm>();
  protected readonly actions = inject(RequirementActionsFacade);
  protected readonly lists = DRAFT_LISTS;
  private readonly first = viewChild.required<ElementRef<HTMLElement>>('first');

  constructor() {
    afterNextRender(() => this.first().nativeElement.focus());
  }
}
