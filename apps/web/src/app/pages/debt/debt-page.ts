import { Component, inject, signal } from '@angular/core';
import { Archive, Plus, ReceiptText } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { QueryTabs } from '../../ui/query-tabs';
import { DebtList } from '../../widgets/debt/debt-list';
import { DebtFacade } from './debt.facade';
import { RegisterDialog } from './register-dialog';

@Component({
  selector: 'cs-debt-page',
  imports: [DebtList, EmptyState, Icon, LoadStatus, OnlyFor, Pager, QueryTabs, RegisterDialog],
  providers: [DebtFacade],
  template: `
    <div class="page-header">
      <h1>Debt</h1>
      <cs-only-for>
        <button type="button" class="button primary" (click)="registering.set(true)">
          <cs-icon [icon]="icons.Plus" />Register debt
        </button>
      </cs-only-for>
    </div>
    <div class="stack">
      <nav csQueryTabs aria-label="Debt" [tabs]="facade.tabs" [current]="facade.tab()"></nav>
      <cs-load-status [state]="facade.state" />
      @if (facade.debts(); as debts) {
        <cs-debt-list [debts]="debts" />
        @if (debts.length > 0) {
          <cs-pager [paging]="facade.paging()" />
        } @else if (facade.tab() === 'settled') {
          <cs-empty-state class="card" [icon]="icons.Archive" heading="Nothing is settled yet">
            A debt comes here once it is resolved or ruled out of scope.
          </cs-empty-state>
        } @else {
          <cs-empty-state
            class="card"
            [icon]="icons.ReceiptText"
            heading="No debt is carried"
            command='countersign debt add "The export holds every row in memory"'
          >
            Faults and shortcuts that you chose to live with stay here until they are settled.
          </cs-empty-state>
        }
      }
    </div>
    @if (registering()) {
      <cs-register-dialog (closed)="registering.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class DebtPage {
  protected readonly facade = inject(DebtFacade);
  protected readonly registering = signal(false);
  protected readonly icons = { Archive, Plus, ReceiptText };
}
