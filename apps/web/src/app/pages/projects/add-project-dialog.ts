import { Component, inject, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Dialog } from '../../ui/dialog';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { ProjectsFacade } from './projects.facade';

@Component({
  selector: 'cs-add-project-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule],
  template: `
    <cs-dialog #dialog heading="Add a project" (closed)="add.clearError(); closed.emit()">
      <form class="stack" ngNativeValidate (ngSubmit)="submit(dialog)">
        <label
          csField="Folder or git URL"
          hint="The full path of a repository, or of one folder in it, on the server's machine. Or its git URL."
        >
          <input
            class="input"
            name="path"
            required
            autocomplete="off"
            spellcheck="false"
            [(ngModel)]="path"
          />
        </label>
        <label
          csField="Target branch"
          hint="Where approved changes land. Leave it empty to let Countersign choose."
        >
          <input
            class="input"
            name="targetBranch"
            autocomplete="off"
            spellcheck="false"
            [(ngModel)]="targetBranch"
          />
        </label>
        <cs-error-message [error]="add.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <button type="submit" class="button primary" [disabled]="add.pending()">Add project</button>
        </div>
      </form>
    </cs-dialog>
  `,
})
export class AddProjectDialog {
  readonly closed = output();
  protected readonly add = inject(ProjectsFacade).add;
  protected readonly path = signal('');
  protected readonly targetBranch = signal('');

  protected async submit(dialog: Dialog): Promise<void> {
    if (await this.add.run(this.path(), this.targetBranch())) dialog.close();
  }
}
