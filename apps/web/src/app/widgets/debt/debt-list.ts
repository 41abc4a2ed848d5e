import { Component, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { ErrorMessage } from '../../ui/error-message';
import { OnlyFor } from '../../ui/only-for';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import { DebtActionsFacade } from './debt-actions.facade';
import { type DebtDecision, DebtDialog } from './debt-dialog';
import type { DebtView } from './debt-view';

/** Takes no room while it is empty, so a page keeps it rendered and an open dialog outlives its row. */
@Component({
  selector: 'cs-debt-list',
  imports: [DebtDialog, ErrorMessage, OnlyFor, RelativeTime, RouterLink, StatusBadge],
  providers: [DebtActionsFacade],
  templateUrl: './debt-list.html',
  styles: `
    :host {
      display: contents;
    }
    li {
      justify-content: space-between;
    }
    .subject {
      flex: 1 1 320px;
      min-width: 0;
    }
    .page-facts {
      margin-top: var(--space-1);
    }
  `,
})
export class DebtList {
  readonly debts = input.required<readonly DebtView[]>();
  protected readonly actions = inject(DebtActionsFacade);
  protected readonly decision = signal<DebtDecision | undefined>(undefined);
}
