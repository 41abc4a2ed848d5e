import { Component, computed, inject, input, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { FieldEdit } from '../../../data/field-edit';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { type AgentView, type AgentForm } from './model-view';
import { ModelsFacade } from './models.facade';

const BLANK: AgentForm = { kind: 'ACP', command: '' };

/** Edits an agent, or with none, adds one. */
@Component({
  selector: 'cs-agent-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    @let form = fields();
    <cs-form-dialog
      least="ADMIN"
      [heading]="edited() ? 'Edit the agent' : 'Add an agent'"
      [subject]="edited()?.name"
      [submitLabel]="edited() ? 'Save' : 'Add agent'"
      [action]="save"
      (closed)="closed.emit()"
    >
      @if (!edited()) {
        <label csField="Name" hint="Your own name for it, which roles and runs use.">
          <input class="input" name="name" required [(ngModel)]="name" />
        </label>
      }
      <label csField="Kind">
        <select class="input" name="kind" [(ngModel)]="form.kind">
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
          [(ngModel)]="form.command"
        />
      </label>
    </cs-form-dialog>
  `,
})
export class AgentDialog {
  readonly edited = input<AgentView>();
  readonly closed = output();
  private readonly facade = inject(ModelsFacade);

  protected readonly name = signal('');
  /** A copy, which the fields write to. */
  protected readonly fields = computed(() => ({ ...(this.edited()?.agent ?? BLANK) }));
  private readonly edit = computed(() => {
    const began = this.edited()?.agent;
    return began && new FieldEdit(began);
  });

  protected readonly save = (): Promise<void> =>
    this.facade.saveAgent(this.edited()?.name ?? this.name().trim(), this.fields(), this.edit());
}
