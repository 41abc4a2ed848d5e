import { CdkMenu, CdkMenuItem } from '@angular/cdk/menu';
import { Component, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Ban, FileCode, Pause, Play, Plus, Signature, Siren } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { FormDialog } from '../../../ui/form-dialog';
import { Icon } from '../../../ui/icon';
import { MoreActions } from '../../../ui/more-actions';
import { Shortcuts, type Shortcut } from '../../../ui/shortcuts';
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

  constructor() {
    const account = inject(MeFacade);
    inject(Shortcuts).offer('This package', () => (account.lacks('APPROVER') ? [] : this.shortcuts()));
  }

  /** Approving is left to the button, beside what it approves. */
  private shortcuts(): Shortcut[] {
    const { isDraft, isUnderWay, canPause, next, hasSetAside } = this.workPackage();
    const { perform } = this.facade;
    const { begin } = this.edits;
    if (!isDraft && !isUnderWay) return [];
    return [
      ...(canPause ? [{ label: 'Pause the package', icon: Pause, run: () => perform.run('pause') }] : []),
      ...(next === 'resume' || hasSetAside
        ? [{ label: 'Resume the package', icon: Play, run: () => perform.run('resume') }]
        : []),
      { label: 'Add a chunk', icon: Plus, run: () => begin.run({ kind: 'chunk' }) },
      { label: 'Change stops and policies', icon: Signature, run: () => begin.run({ kind: 'settings' }) },
      { label: 'Edit as YAML', icon: FileCode, run: () => begin.run({ kind: 'text' }) },
      { label: 'Cancel the package', icon: Ban, run: () => this.confirming.set(true) },
    ];
  }
}
