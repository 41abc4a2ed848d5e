import { Component, inject, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { ProjectPicker } from '../../ui/project-picker';
import { PackagesFacade } from './packages.facade';

const EXAMPLE = `title: Order history
chunks:
  - key: list
    goal: List a customer's orders
    outOfScope: [Refunds]
    acceptance: [The newest order comes first]
    testImpact: One new test
    checks: [test]`;

@Component({
  selector: 'cs-import-dialog',
  imports: [Field, FormDialog, FormsModule, ProjectPicker],
  template: `
    <cs-form-dialog
      heading="Import a work package"
      submitLabel="Import"
      [action]="save"
      (closed)="closed.emit()"
    >
      <label
        csField="The package, as YAML or JSON"
        hint="It arrives as a draft. Nothing runs until you approve it."
      >
        <textarea
          class="input code"
          required
          spellcheck="false"
          autocapitalize="off"
          [placeholder]="example"
          [(ngModel)]="text"
        ></textarea>
      </label>
      <cs-project-picker [(projectId)]="projectId" />
    </cs-form-dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class ImportDialog {
  readonly closed = output();
  private readonly facade = inject(PackagesFacade);
  protected readonly example = EXAMPLE;
  protected readonly text = signal('');
  protected readonly projectId = signal('');
  protected readonly save = (): Promise<void> =>
    this.facade.import({ projectId: this.projectId(), text: this.text() });
}
