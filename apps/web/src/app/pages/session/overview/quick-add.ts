import { Component, input } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { Command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { pathParam } from '../../../data/url-state';
import { ErrorMessage } from '../../../ui/error-message';

/** One line and a button. The text stays until the server has taken it. */
@Component({
  selector: 'cs-quick-add',
  imports: [ErrorMessage, FormsModule],
  template: `
    <form class="cluster" (ngSubmit)="submit()">
      <input
        class="input grow"
        name="text"
        autocomplete="off"
        [attr.aria-label]="label()"
        [placeholder]="label()"
        [(ngModel)]="text"
      />

      <button type="submit" class="button" [disabled]="command().pending() || !text().trim()">Add</button>
    </form>
    <cs-error-message [error]="command().error()" />
  `,
  host: { class: 'stack' },
})
export class QuickAdd {
  readonly label = input.required<string>();
  readonly command = input.required<Command<[text: string]>>();
  private readonly sessionId = pathParam('sessionId');
  protected readonly text = draft(() => `${this.label()}.${this.sessionId()}`, '');

  protected async submit(): Promise<void> {
    const sent = this.text();
    if ((await this.command().run(sent.trim())) && this.text() === sent) this.text.set('');
  }
}
