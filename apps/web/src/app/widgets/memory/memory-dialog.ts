import { Component, computed, inject, input, output, type OnInit } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { FieldEdit } from '../../data/field-edit';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { MemoryActionsFacade } from './memory-actions.facade';
import { type MemoryForm, type MemoryView, SCOPE_LABELS, SCOPES } from './memory-view';

/** Corrects a memory, or with none, adds one. */
@Component({
  selector: 'cs-memory-dialog',
  imports: [Field, FormDialog, FormsModule],
  templateUrl: './memory-dialog.html',
  styles: `
    .pairs {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
      gap: var(--space-3);
    }
  `,
})
export class MemoryDialog implements OnInit {
  readonly memory = input<MemoryView>();
  readonly projectId = input<string>();
  readonly closed = output();
  protected readonly actions = inject(MemoryActionsFacade);
  protected readonly scopes = SCOPES.map((value) => ({ value, label: SCOPE_LABELS[value] }));
  protected readonly form: MemoryForm = {
    text: '',
    scope: 'PROJECT',
    projectId: '',
    domain: '',
    confidence: null,
    expiry: '',
    conflictGroup: '',
    sourcePriority: null,
  };

  private readonly edit = computed(() => {
    const memory = this.memory();
    return memory && { id: memory.id, fields: new FieldEdit(memory.form) };
  });

  protected readonly save = (): Promise<void> => {
    const edit = this.edit();
    return edit ? this.actions.correct(edit.id, edit.fields, this.form) : this.actions.add(this.form);
  };

  ngOnInit(): void {
    const projectId = this.projectId() ?? this.actions.projects()[0]?.id ?? '';
    Object.assign(this.form, this.memory()?.form ?? { projectId, scope: projectId ? 'PROJECT' : 'USER' });
  }
}
