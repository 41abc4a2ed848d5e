import { Component, computed, inject, linkedSignal, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { MemoryFacade } from './memory.facade';

const EVERY_PROJECT = '';

@Component({
  selector: 'cs-memory-import-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    <cs-form-dialog heading="Import memories" submitLabel="Import" [action]="save" (closed)="closed.emit()">
      <label csField="A file" hint="JSON, JSON Lines or a Markdown bullet list, such as AGENTS.md.">
        <input #picker class="input" type="file" (change)="file.set(picker.files?.[0])" />
      </label>
      @if (!file()) {
        <label csField="Or paste it" hint="A bad row is named, and then nothing is imported.">
          <textarea
            class="input code"
            required
            spellcheck="false"
            placeholder="- Migrations must be reversible"
            [(ngModel)]="pasted"
          ></textarea>
        </label>
      }
      <label csField="Where they hold" hint="A row that names a scope keeps it.">
        <select class="input" [(ngModel)]="projectId">
          @for (choice of choices(); track choice.value) {
            <option [value]="choice.value">{{ choice.label }}</option>
          }
        </select>
      </label>
    </cs-form-dialog>
  `,
})
export class MemoryImportDialog {
  readonly closed = output();
  private readonly facade = inject(MemoryFacade);

  protected readonly file = signal<File | undefined>(undefined);
  protected readonly pasted = signal('');
  protected readonly choices = computed(() => [
    ...this.facade.projectChoices(),
    { value: EVERY_PROJECT, label: 'In every project' },
  ]);
  private readonly suggested = computed(() => this.facade.project() ?? this.choices()[0]?.value);
  protected readonly projectId = linkedSignal(this.suggested);

  protected readonly save = async (): Promise<void> => {
    const [file, projectId] = [this.file(), this.projectId()];
    await this.facade.import({
      name: file?.name ?? 'The text',
      content: (await file?.text()) ?? this.pasted(),
      ...(projectId === EVERY_PROJECT ? { scope: 'USER' } : { scope: 'PROJECT', projectId }),
    });
  };
}
