import { Component, inject, input } from '@angular/core';
import { Router, RouterLink } from '@angular/router';
import { HeadedLists } from '../../../ui/headed-lists';
import { OnlyFor } from '../../../ui/only-for';
import { StatusIcon } from '../../../ui/status-icon';
import { DependencyGraph } from '../../../widgets/graph/dependency-graph';
import { PackageEditsFacade } from '../edit/package-edits.facade';
import { PackageMessage } from './package-message';
import type { PackageView } from './package-view';

@Component({
  selector: 'cs-package-board',
  imports: [DependencyGraph, HeadedLists, OnlyFor, PackageMessage, RouterLink, StatusIcon],
  templateUrl: './package-board.html',
  styleUrl: './package-board.css',
  host: { class: 'stack' },
})
export class PackageBoard {
  readonly workPackage = input.required<PackageView>();
  protected readonly edits = inject(PackageEditsFacade);
  private readonly router = inject(Router);

  protected open(key: string): void {
    void this.router.navigate(['/packages', this.workPackage().id, 'chunks', key]);
  }
}
