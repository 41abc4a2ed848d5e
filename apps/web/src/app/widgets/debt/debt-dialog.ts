import { Component, computed, inject, input, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { DebtActionsFacade } from './debt-actions.facade';
import type { DebtView } from './debt-view';

export interface DebtDecision {
  debt: DebtView;
  status: 'SCHEDULED' | 'RESOLVED' | 'OUT_OF_SCOPE';
}

const LABELS: Record<DebtDecision['status'], string> = {
  SCHEDULED: 'Make a chunk',
  RESOLVED: 'Mark resolved',
  OUT_OF_SCOPE: 'Rule out of scope',
};

@Component({
  selector: 'cs-debt-dialog',
  imports: [Field, FormDialog, FormsModule],
  template: `
    <cs-form-dialog
      [heading]="label()"
      [subject]="decision().debt.text"
      [submitLabel]="label()"
      [action]="save"
      (closed)="closed.emit()"
    >
      @if (decision().status === 'SCHEDULED') {
        <label csField="Package" hint="The debt is resolved while that chunk is on the branch.">
          <select class="input" required [ngModel]="workPackageId()" (ngModelChange)="picked.set($event)">
            @for (workPackage of packages(); track workPackage.id) {
              <option [value]="workPackage.id">{{ workPackage.title }}</option>
            }
          </select>
        </label>
      } @else {
        <label csField="Why (optional)"><textarea class="input" [(ngModel)]="note"></textarea></label>
      }
    </cs-form-dialog>
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class DebtDialog {
  readonly decision = input.required<DebtDecision>();
  readonly closed = output();
  private readonly actions = inject(DebtActionsFacade);
  protected readonly label = computed(() => LABELS[this.decision().status]);
  protected readonly packages = computed(() => this.actions.packagesOf(this.decision().debt.projectId));
  protected readonly note = signal('');
  protected readonly picked = signal<string | undefined>(undefined);
  protected readonly workPackageId = computed(() => {
    const wanted = this.picked() ?? this.decision().debt.workPackageId;
    return (this.packages().find(({ id }) => id === wanted) ?? this.packages()[0])?.id ?? '';
  });

  protected readonly save = (): Promise<void> => {
    const { debt, status } = this.decision();
    if (status === 'SCHEDULED')
      return this.actions.schedule({ debtId: debt.id, workPackageId: this.workPackageId() });
    return this.actions.update(debt, { status, note: this.note().trim() || null });
  };
}
