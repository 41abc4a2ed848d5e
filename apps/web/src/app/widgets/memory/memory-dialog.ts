import { Component, inject, input, type OnInit, output } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Dialog } from '../../ui/dialog';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { OnlyFor } from '../../ui/only-for';
import { MemoryActionsFacade } from './memory-actions.facade';
import { type MemoryForm, type MemoryView, SCOPE_LABELS, SCOPES } from './memory-view';

/** Corrects a memory, or with none, adds one. */
@Component({
  selector: 'cs-memory-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule, OnlyFor],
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
    confidence: 0.9,
    expiry: '',
    conflictGroup: '',
    sourcePriority: 0,
  };

  ngOnInit(): void {
    const projectId = this.projectId() ?? this.actions.projects()[0]?.id ?? '';
    Object.assign(this.form, this.memory()?.form ?? { projectId, scope: projectId ? 'PROJECT' : 'USER' });
  }

  protected async submit(dialog: Dialog): Promise<void> {
    if (await this.actions.save.run(this.memory()?.id, this.form)) dialog.close();
  }
}
