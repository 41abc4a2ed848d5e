import { Component, inject, input, linkedSignal, output } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import type { ProjectView } from './project-view';
import { ProjectsFacade } from './projects.facade';

@Component({
  selector: 'cs-edit-project-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    <cs-form-dialog
      heading="Edit the project"
      submitLabel="Save"
      least="ADMIN"
      [subject]="project().name"
      [action]="save"
      (closed)="closed.emit()"
    >
      <label
        csField="Folder or git URL"
        hint="Where the same repository is now. Its sessions and memories follow."
      >
        <input class="input" required autocomplete="off" spellcheck="false" [(ngModel)]="path" />
      </label>
      <label
        csField="Target branch"
        hint="Work under way keeps its own target, unless that branch is gone, as after a rename."
      >
        <input class="input" required autocomplete="off" spellcheck="false" [(ngModel)]="targetBranch" />
      </label>
    </cs-form-dialog>
  `,
})
export class EditProjectDialog {
  readonly project = input.required<ProjectView>();
  readonly closed = output();
  private readonly facade = inject(ProjectsFacade);
  protected readonly path = linkedSignal(() => this.project().path);
  protected readonly targetBranch = linkedSignal(() => this.project().targetBranch);

  protected readonly save = (): Promise<void> =>
    this.facade.edit(this.project(), { path: this.path(), targetBranch: this.targetBranch() });
}
