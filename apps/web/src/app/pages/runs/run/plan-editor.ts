import { afterNextRender, Component, type ElementRef, inject, input, viewChild } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { RunActionsFacade } from './run-actions.facade';

@Component({
  selector: 'cs-plan-editor',
  imports: [ErrorMessage, Field],
  template: `
    @let busy = actions.submitDraft.pending();
    <label
      csField="The plan, as YAML"
      hint="Each step names a tool or a skill, and starts when those in its dependsOn have succeeded."
    >
      <textarea
        #field
        class="input code"
        spellcheck="false"
        autocapitalize="off"
        [value]="actions.draft()"
        (input)="actions.draft.set(field.value)"
      ></textarea>
    </label>
    <cs-error-message [error]="actions.submitDraft.error()" />
    <div class="form-actions">
      <button type="button" class="button" (click)="actions.discardDraft()">Discard</button>
      @if (canSave()) {
        <button
          type="button"
          class="button"
          [class.primary]="!canExecute()"
          [disabled]="busy"
          (click)="actions.submitDraft.run('save')"
        >
          Save as a new version
        </button>
      }
      @if (canExecute()) {
        <button
          type="button"
          class="button primary"
          [disabled]="busy"
          (click)="actions.submitDraft.run('execute')"
        >
          Execute this plan
        </button>
      }
    </div>
  `,
  host: { class: 'card-body stack' },
})
export class PlanEditor {
  readonly canSave = input.required<boolean>();
  readonly canExecute = input.required<boolean>();
  protected readonly actions = inject(RunActionsFacade);
  private readonly field = viewChild.required<ElementRef<HTMLElement>>('field');

  constructor() {
    afterNextRender(() => this.field().nativeElement.focus());
  }
}
