import { Component, inject, output } from '@angular/core';
import { FormsModule } from '@angular/forms';
import type { DebtKind } from '@countersign/api';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { ProjectPicker } from '../../ui/project-picker';
import { DebtFacade } from './debt.facade';

@Component({
  selector: 'cs-register-dialog',
  imports: [Field, FormDialog, FormsModule, ProjectPicker],
  template: `
    <cs-form-dialog heading="Register a debt" submitLabel="Register" [action]="save" (closed)="closed.emit()">
      <label csField="What it is"><textarea class="input" required [(ngModel)]="form.text"></textarea></label>
      <div class="field-row">
        <cs-project-picker [(projectId)]="form.projectId" />
        <label csField="Kind">
          <select class="input" [(ngModel)]="form.kind">
            <option value="BAD">Bad: a fault that remains</option>
            <option value="UGLY">Ugly: a costly shortcut</option>
          </select>
        </label>
      </div>
      <div class="choices">
        <label
          ><input type="checkbox" [(ngModel)]="form.blocking" /> Hold the queues of the project's
          packages</label
        >
      </div>
    </cs-form-dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class RegisterDialog {
  readonly closed = output();
  private readonly facade = inject(DebtFacade);
  protected readonly form: { projectId: string; text: string; kind: DebtKind; blocking: boolean } = {
    projectId: '',
    text: '',
    kind: 'BAD',
    blocking: false,
  };
  protected readonly save = (): Promise<void> => this.facade.register(this.form);
}
