import { Component, input, output } from '@angular/core';
import type { PersonRole } from '@countersign/api';
import { command } from '../data/command';
import { Dialog } from './dialog';
import { ErrorMessage } from './error-message';
import { FormDraft } from './form-draft';
import { OnlyFor } from './only-for';

/** A dialog around some fields. It closes once `action` succeeds. Until then, what was typed is kept as a draft. */
@Component({
  selector: 'cs-form-dialog',
  imports: [Dialog, ErrorMessage, FormDraft, OnlyFor],
  template: `
    <cs-dialog #dialog [heading]="heading()" [subject]="subject()" (closed)="closed.emit()">
      <form
        #form
        #draft="csFormDraft"
        class="stack"
        [csFormDraft]="heading() + (subject() ?? '')"
        [draftScope]="draftScope()"
        (submit)="$event.preventDefault(); submit(dialog, draft)"
        (keydown.control.enter)="form.requestSubmit()"
        (keydown.meta.enter)="form.requestSubmit()"
      >
        <ng-content />
        <div class="end stack">
          <cs-error-message [error]="send.error()" />
          <div class="form-actions">
            @if (draft.restored()) {
              <button type="button" class="button quiet discard" (click)="draft.discard()">
                Discard draft
              </button>
            }
            <button type="button" class="button" (click)="dialog.close()">{{ dismissLabel() }}</button>
            <cs-only-for [least]="least()">
              <button type="submit" class="button" [class]="emphasis()" [disabled]="send.pending()">
                {{ submitLabel() }}
              </button>
            </cs-only-for>
          </div>
        </div>
      </form>
    </cs-dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
    .discard {
      margin-right: auto;
    }
    /* The error and the buttons stay in view in a long form. The margins cover the dialog's padding. */
    .end {
      position: sticky;
      bottom: -20px;
      margin: 0 -20px -20px;
      padding: var(--space-2) 20px 20px;
      background: var(--surface);
    }
  `,
})
export class FormDialog {
  readonly heading = input.required<string>();
  readonly subject = input<string>();
  readonly draftScope = input<string>();
  readonly submitLabel = input.required<string>();
  readonly dismissLabel = input('Cancel');
  readonly emphasis = input<'primary' | 'danger'>('primary');
  /** The least role that may submit it. */
  readonly least = input<PersonRole>('APPROVER');
  readonly action = input.required<() => Promise<unknown>>();
  readonly closed = output();
  protected readonly send = command(() => this.action()());

  protected async submit(dialog: Dialog, draft: FormDraft): Promise<void> {
    if (!(await this.send.run())) return;
    draft.forget();
    dialog.close();
  }
}
