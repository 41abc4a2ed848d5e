import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { ImportWorkPackageInput, WorkPackageStatus } from '@countersign/api';
import { Archive, Package } from 'lucide';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import type { QueryTab } from '../../ui/query-tabs';
import { toPackageRow } from '../../widgets/rows/package-row-view';
import { UNDER_WAY } from '../../widgets/rows/package-status';
import { ImportPackageDocument, PackagesDocument } from './packages.generated';

const OPEN: WorkPackageStatus[] = ['DRAFT', ...UNDER_WAY];
const ARCHIVED: WorkPackageStatus[] = ['COMPLETED', 'CANCELLED'];

@Injectable()
export class PackagesFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly after = queryParam('after');
  private readonly askedTab = queryParam('tab');

  readonly tabs: QueryTab[] = [
    { name: 'open', label: 'Open', icon: Package },
    { name: 'archived', label: 'Archived', icon: Archive },
  ];
  readonly tab = computed(() => (this.askedTab() === 'archived' ? 'archived' : 'open'));

  private readonly query = liveQuery(
    PackagesDocument,
    () => ({ filter: { status: this.tab() === 'open' ? OPEN : ARCHIVED }, after: this.after() }),
    () => [{ kind: 'package' }, { kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly packages = computed(() => this.query.data()?.workPackages.nodes.map(toPackageRow));
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.workPackages.pageInfo));

  async import(input: ImportWorkPackageInput): Promise<void> {
    const { importWorkPackage } = await this.client.request(ImportPackageDocument, { input });
    await this.router.navigate(['/packages', importWorkPackage.id]);
  }
}
