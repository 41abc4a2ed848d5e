import { CdkMenu, CdkMenuItem } from '@angular/cdk/menu';
import { Component, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import { Ban, MessageSquareText, Package, RotateCcw, Signature } from 'lucide';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { Icon } from '../../../ui/icon';
import { MoreActions } from '../../../ui/more-actions';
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

  protected close(): void {
    this.dialog.set(undefined);
    this.words.set('');
  }
}
