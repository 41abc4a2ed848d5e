import { Component, inject, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { AgentKind } from '@countersign/api';
import { Dialog } from '../../../ui/dialog';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { splitCommand } from './model-view';
import { ModelsFacade } from './models.facade';

@Component({
  selector: 'cs-add-agent-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule],
  template: `
    <cs-dialog #dialog heading="Add an agent" (closed)="add.clearError(); closed.emit()">
      <form class="stack" ngNativeValidate (ngSubmit)="submit(dialog)">
        <label csField="Name" hint="Your own name for it, which roles and runs use.">
          <input class="input" name="name" required [(ngModel)]="name" />
        </label>
        <label csField="Kind">
          <select class="input" name="kind" [(ngModel)]="kind">
            <option value="ACP">It speaks the Agent Client Protocol</option>
            <option value="COMMAND">It reads a prompt on stdin and replies on stdout</option>
          </select>
        </label>
        <label
          csField="Command"
          hint="The program and its arguments, such as gemini --acp. Quote what has a space."
        >
          <input
            class="input"
            name="command"
            required
            autocapitalize="off"
            spellcheck="false"
            [(ngModel)]="command"
          />
        </label>
        <cs-error-message [error]="add.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <button type="submit" class="button primary" [disabled]="add.pending()">Add agent</button>
        </div>
      </form>
    </cs-dialog>
  `,
})
export class AddAgentDialog {
  readonly closed = output();
  protected readonly add = inject(ModelsFacade).addAgent;
  protected readonly name = signal('');
  protected readonly kind = signal<AgentKind>('ACP');
  protected readonly command = signal('');

  protected async submit(dialog: Dialog): Promise<void> {
    const input = { name: this.name().trim(), kind: this.kind(), command: splitCommand(this.command()) };
    if (await this.add.run(input)) dialog.close();
  }
}
