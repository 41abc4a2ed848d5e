import { Component, computed, inject, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Dialog } from '../../../ui/dialog';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { PROVIDERS } from './model-view';
import { ModelsFacade } from './models.facade';

@Component({
  selector: 'cs-add-model-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule],
  template: `
    <cs-dialog #dialog heading="Add a model" (closed)="add.clearError(); closed.emit()">
      <form class="stack" ngNativeValidate (ngSubmit)="submit(dialog)">
        <label csField="Name" hint="Your own name for it, which roles and runs use.">
          <input class="input" name="name" required [(ngModel)]="name" />
        </label>
        <div class="pair">
          <label csField="Provider">
            <select class="input" name="provider" [(ngModel)]="provider">
              @for (choice of providers; track choice[0]) {
                <option [value]="choice[0]">{{ choice[1] }}</option>
              }
            </select>
          </label>
          <label csField="The provider's name for it">
            <input class="input" name="model" required [(ngModel)]="model" />
          </label>
        </div>
        <label
          [csField]="needsAddress() ? 'Address' : 'Address (optional)'"
          [hint]="needsAddress() ? 'For Ollama, http://127.0.0.1:11434/v1' : 'Only for a proxy or a gateway.'"
        >
          <input class="input" type="url" name="baseUrl" [required]="needsAddress()" [(ngModel)]="baseUrl" />
        </label>
        <label
          csField="Key variable (optional)"
          hint="The name of the environment variable, never the key. Default: the provider's usual one."
        >
          <input class="input" name="apiKeyEnv" autocomplete="off" [(ngModel)]="apiKeyEnv" />
        </label>
        <div class="pair">
          <label csField="Input price (optional)" hint="US dollars for a million tokens.">
            <input
              class="input"
              type="number"
              name="inputPrice"
              min="0"
              step="any"
              [required]="outputPrice() !== null"
              [(ngModel)]="inputPrice"
            />
          </label>
          <label csField="Output price (optional)">
            <input
              class="input"
              type="number"
              name="outputPrice"
              min="0"
              step="any"
              [required]="inputPrice() !== null"
              [(ngModel)]="outputPrice"
            />
          </label>
        </div>
        <cs-error-message [error]="add.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <button type="submit" class="button primary" [disabled]="add.pending()">Add model</button>
        </div>
      </form>
    </cs-dialog>
  `,
  styles: `
    .pair {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(180px, 1fr));
      gap: var(--space-3);
    }
  `,
})
export class AddModelDialog {
  readonly closed = output();
  protected readonly add = inject(ModelsFacade).addModel;
  protected readonly providers = [...PROVIDERS];
  protected readonly name = signal('');
  protected readonly provider = signal('anthropic');
  protected readonly model = signal('');
  protected readonly baseUrl = signal('');
  protected readonly apiKeyEnv = signal('');
  protected readonly inputPrice = signal<number | null>(null);
  protected readonly outputPrice = signal<number | null>(null);
  protected readonly needsAddress = computed(() => this.provider() === 'openai-compatible');

  protected async submit(dialog: Dialog): Promise<void> {
    const [input, output] = [this.inputPrice(), this.outputPrice()];
    const isAdded = await this.add.run({
      name: this.name().trim(),
      provider: this.provider(),
      model: this.model().trim(),
      baseUrl: this.baseUrl().trim() || null,
      apiKeyEnv: this.apiKeyEnv().trim() || null,
      price: input === null || output === null ? null : { input, output },
    });
    if (isAdded) dialog.close();
  }
}
