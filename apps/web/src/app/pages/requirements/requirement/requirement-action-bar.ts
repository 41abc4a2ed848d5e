import { CdkMenu, CdkMenuItem } from '@angular/cdk/menu';
import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import { Ban, MessageSquareText, Package, Pencil, RotateCcw, Signature } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { Icon } from '../../../ui/icon';
import { MoreActions } from '../../../ui/more-actions';
import { Shortcuts } from '../../../ui/shortcuts';
import { RequirementActionsFacade } from './requirement-actions.facade';
import type { RequirementView } from './requirement-view';

@Component({
  selector: 'cs-requirement-action-bar',
  imports: [CdkMenu, CdkMenuItem, Field, FormDialog, FormsModule, Icon, MoreActions, RouterLink],
  templateUrl: './requirement-action-bar.html',
  host: { class: 'cluster' },
})
export class RequirementActionBar {
  readonly requirement = input.required<RequirementView>();
  /** An approval covers the version that is on screen. */
  readonly shownVersion = input<number>();
  protected readonly actions = inject(RequirementActionsFacade);
  protected readonly dialog = signal<'change' | 'plan' | 'cancel' | undefined>(undefined);
  protected readonly words = signal('');
  protected readonly icons = { Ban, MessageSquareText, Package, RotateCcw, Signature };

  protected readonly change = (): Promise<void> => this.actions.change({ request: this.words() });
  protected readonly plan = (): Promise<void> => this.actions.plan(this.words());
  protected readonly cancel = (): Promise<void> => this.actions.cancel();

  constructor() {
    const account = inject(MeFacade);
    inject(Shortcuts).offer('This requirement', () => {
      const { canChange, canPlan } = this.requirement();
      if (!canChange || this.actions.form() || account.lacks('APPROVER')) return [];
      return [
        { label: 'Edit the requirement', icon: Pencil, run: () => this.actions.edit() },
        { label: 'Ask Intake for a change', icon: MessageSquareText, run: () => this.dialog.set('change') },
        ...(canPlan ? [{ label: 'Plan again', icon: RotateCcw, run: () => this.dialog.set('plan') }] : []),
        { label: 'Cancel the requirement', icon: Ban, run: () => this.dialog.set('cancel') },
      ];
    });
  }

  protected close(): void {
    this.dialog.set(undefined);
    this.words.set('');
  }
}
