import { Component, inject, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Archive, Import, Package } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LinkList } from '../../ui/link-list';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { QueryTabs } from '../../ui/query-tabs';
import { ImportDialog } from './import-dialog';
import { PackagesFacade } from './packages.facade';

@Component({
  selector: 'cs-packages-page',
  imports: [EmptyState, Icon, ImportDialog, LinkList, LoadStatus, OnlyFor, Pager, QueryTabs, RouterLink],
  providers: [PackagesFacade],
  template: `
    <div class="page-header">
      <h1>Packages</h1>
      <cs-only-for>
        <button type="button" class="button primary" (click)="importing.set(true)">
          <cs-icon [icon]="icons.Import" />Import package
        </button>
      </cs-only-for>
    </div>
    <div class="stack">
      <nav csQueryTabs aria-label="Packages" [tabs]="facade.tabs" [current]="facade.tab()"></nav>
      <cs-load-status [state]="facade.state" />
      @if (facade.packages(); as packages) {
        @if (packages.length > 0) {
          <cs-link-list path="/packages" [rows]="packages" />
          <cs-pager [paging]="facade.paging()" />
        } @else if (facade.tab() === 'archived') {
          <cs-empty-state class="card" [icon]="icons.Archive" heading="Nothing is archived">
            A package comes here once it has landed or is cancelled.
          </cs-empty-state>
        } @else {
          <cs-empty-state
            class="card"
            [icon]="icons.Package"
            heading="No package is open"
            command="countersign package import package.yml"
          >
            A work package is a queue of chunks that autopilot turns into one reviewed branch. Have one
            planned from
            <a routerLink="/requirements">a requirement</a>, or import your own.
          </cs-empty-state>
        }
      }
    </div>
    @if (importing()) {
      <cs-import-dialog (closed)="importing.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class PackagesPage {
  protected readonly facade = inject(PackagesFacade);
  protected readonly importing = signal(false);
  protected readonly icons = { Archive, Import, Package };
}
