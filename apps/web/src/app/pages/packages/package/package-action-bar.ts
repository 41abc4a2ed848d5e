import { CdkMenu, CdkMenuItem } from '@angular/cdk/menu';
import { Component, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Ban, FileCode, Pause, Play, Plus, Signature, Siren } from 'lucide';
import { FormDialog } from '../../../ui/form-dialog';
import { Icon } from '../../../ui/icon';
import { MoreActions } from '../../../ui/more-actions';
import { PackageEditsFacade } from '../edit/package-edits.facade';
import type { PackageView } from './package-view';
import { PackageFacade } from './package.facade';

@Component({
  selector: 'cs-package-action-bar',
  imports: [CdkMenu, CdkMenuItem, FormDialog, Icon, MoreActions, RouterLink],
  templateUrl: './package-action-bar.html',
  host: { class: 'cluster' },
})
export class PackageActionBar {
  readonly workPackage = input.required<PackageView>();
  protected readonly facade = inject(PackageFacade);
  protected readonly edits = inject(PackageEditsFacade);
  protected readonly confirming = signal(false);
  protected readonly cancel = (): Promise<void> => this.facade.cancel();
  protected readonly icons = { Ban, FileCode, Pause, Play, Plus, Signature, Siren };
}
