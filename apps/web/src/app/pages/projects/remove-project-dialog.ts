import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { FormDialog } from '../../ui/form-dialog';
import type { ProjectView } from './project-view';
import { ProjectsFacade } from './projects.facade';

@Component({
  selector: 'cs-remove-project-dialog',
  imports: [FormDialog, FormsModule],
  template: `
    <cs-form-dialog
      heading="Remove the project?"
      submitLabel="Remove for good"
      emphasis="danger"
      least="ADMIN"
      [subject]="project().name + ' · ' + project().path"
      [action]="remove"
      (closed)="facade.removing.set(undefined)"
    >
      <p>
        This erases its {{ facade.holdings()?.all ?? 'sessions and memories' }}, with its runs, packages and
        requirements. It cannot be undone. Your repository is not touched.
      </p>
      @if (facade.holdings()?.open; as open) {
        <label class="cluster">
          <input type="checkbox" required data-no-draft [(ngModel)]="force" />Give up the work of its
          {{ open }}
        </label>
      }
    </cs-form-dialog>
  `,
})
export class RemoveProjectDialog {
  readonly project = input.required<ProjectView>();
  protected readonly facade = inject(ProjectsFacade);
  protected readonly force = signal(false);

  protected readonly remove = (): Promise<void> => this.facade.remove(this.project(), this.force());
}
