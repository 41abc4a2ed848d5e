import { computed, inject, Injectable } from '@angular/core';
import type { DebtStatus, RegisterDebtInput } from '@countersign/api';
import { Archive, ReceiptText } from 'lucide';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import type { QueryTab } from '../../ui/query-tabs';
import { Toasts } from '../../ui/toasts';
import { toDebtView } from '../../widgets/debt/debt-view';
import { DebtsDocument, RegisterDebtDocument } from '../../widgets/debt/debt.generated';

const CARRIED: DebtStatus[] = ['OPEN', 'SCHEDULED'];
const SETTLED: DebtStatus[] = ['RESOLVED', 'OUT_OF_SCOPE'];

@Injectable()
export class DebtFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly after = queryParam('after');
  private readonly askedTab = queryParam('tab');

  readonly tabs: QueryTab[] = [
    { name: 'carried', label: 'Carried', icon: ReceiptText },
    { name: 'settled', label: 'Settled', icon: Archive },
  ];
  readonly tab = computed(() => (this.askedTab() === 'settled' ? 'settled' : 'carried'));

  private readonly query = liveQuery(
    DebtsDocument,
    () => ({ filter: { status: this.tab() === 'carried' ? CARRIED : SETTLED }, after: this.after() }),
    () => [{ kind: 'debt' }, { kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly debts = computed(() => this.query.data()?.debts.nodes.map(toDebtView));
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.debts.pageInfo));

  async register(input: RegisterDebtInput): Promise<void> {
    await this.client.request(RegisterDebtDocument, { input });
    this.toasts.show('Registered the debt');
  }
}
