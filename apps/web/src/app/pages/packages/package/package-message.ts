import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { pathParam } from '../../../data/url-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { Notice } from '../../../ui/notice';
import { PackageFacade } from './package.facade';

@Component({
  selector: 'cs-package-message',
  imports: [ErrorMessage, Field, FormsModule, Notice],
  template: `
    @if (isOpen() || text()) {
      <div class="card card-body">
        <form #form class="stack" ngNativeValidate (ngSubmit)="send.run()">
          <label
            csField="Message to the package"
            hint="More work becomes a backlog chunk, unless a running chunk covers it. “Commit this” finishes with what is done."
          >
            <textarea
              class="input"
              name="text"
              required
              [(ngModel)]="text"
              (keydown.control.enter)="form.requestSubmit()"
              (keydown.meta.enter)="form.requestSubmit()"
            ></textarea>
          </label>
          <cs-error-message [error]="send.error()" />
          @if (outcome(); as outcome) {
            <cs-notice tone="success" role="status">{{ outcome }}</cs-notice>
          }
          <div class="form-actions">
            <button type="submit" class="button" [disabled]="send.pending()">Send message</button>
          </div>
        </form>
      </div>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class PackageMessage {
  /** Whether the package takes messages. What is typed stays on screen after it no longer does. */
  readonly isOpen = input.required<boolean>();
  private readonly facade = inject(PackageFacade);
  private readonly id = pathParam('packageId');
  protected readonly text = draft(() => `package-message.${this.id()}`, '');
  protected readonly outcome = signal<string | undefined>(undefined);
  protected readonly send = command(async () => {
    const sent = this.text();
    this.outcome.set(undefined);
    this.outcome.set(await this.facade.message(sent));
    if (this.text() === sent) this.text.set('');
  });
}
