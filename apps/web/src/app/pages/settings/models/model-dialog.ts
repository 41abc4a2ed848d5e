import { Component, computed, inject, input, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { FieldEdit } from '../../../data/field-edit';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { PROVIDERS, type AgentView, type ModelForm } from './model-view';
import { ModelsFacade } from './models.facade';

const BLANK: ModelForm = {
  provider: 'anthropic',
  model: '',
  address: '',
  keyVariable: '',
  inputPrice: null,
  outputPrice: null,
};

/** Edits a model, or with none, adds one. */
@Component({
  selector: 'cs-model-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    @let form = fields();
    @let needsAddress = form.provider === 'openai-compatible';
    <cs-form-dialog
      least="ADMIN"
      [heading]="edited() ? 'Edit the model' : 'Add a model'"
      [subject]="edited()?.name"
      [submitLabel]="edited() ? 'Save' : 'Add model'"
      [action]="save"
      (closed)="closed.emit()"
    >
      @if (!edited()) {
        <label csField="Name" hint="Your own name for it, which roles and runs use.">
          <input class="input" name="name" required [(ngModel)]="name" />
        </label>
      }

      <label csField="Provider">
        <select class="input" name="provider" [(ngModel)]="form.provider">
          @for (choice of providers; track choice[0]) {
            <option [value]="choice[0]">{{ choice[1] }}</option>
          }
        </select>
      </label>
      <label csField="The provider's name for it">
        <input class="input" name="model" required [(ngModel)]="form.model" />
      </label>

      <label
        [csField]="needsAddress ? 'Address' : 'Address (optional)'"
        [hint]="needsAddress ? 'For Ollama, http://127.0.0.1:11434/v1' : 'Only for a proxy or a gateway.'"
      >
        <input class="input" type="url" name="baseUrl" [required]="needsAddress" [(ngModel)]="form.address" />
      </label>
      <label
        csField="Key variable (optional)"
        hint="The name of the environment variable, never the key. Default: the provider's usual one."
      >
        <input
          class="input"
          name="apiKeyEnv"
          data-no-draft
          autocomplete="off"
          [(ngModel)]="form.keyVariable"
        />
      </label>
      <div class="field-row">
        <label csField="Input price (optional)" hint="US dollars for a million tokens.">
          <input
            class="input"
            type="number"
            name="inputPrice"
            min="0"
            step="any"
            [required]="form.outputPrice !== null"
            [(ngModel)]="form.inputPrice"
          />
        </label>
        <label csField="Output price (optional)">
          <input
            class="input"
            type="number"
            name="outputPrice"
            min="0"
            step="any"
            [required]="form.inputPrice !== null"
            [(ngModel)]="form.outputPrice"
          />
        </label>
      </div>
    </cs-form-dialog>
  `,
})
export class ModelDialog {
  readonly edited = input<AgentView>();
  readonly closed = output();
  private readonly facade = inject(ModelsFacade);

  protected readonly providers = [...PROVIDERS];
  protected readonly name = signal('');
  /** A copy, which the fields write to. */
  protected readonly fields = computed(() => ({ ...(this.edited()?.model ?? BLANK) }));
  private readonly edit = computed(() => {
    const began = this.edited()?.model;
    return began && new FieldEdit(began);
  });

  protected readonly save = (): Promise<void> =>
    this.facade.saveModel(this.edited()?.name ?? this.name().trim(), this.fields(), this.edit());
}
