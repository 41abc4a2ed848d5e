import { computed, effect, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { FileText, Kanban, ReceiptText, Signature } from 'lucide';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam, queryParam } from '../../../data/url-state';
import { currentTab, type QueryTab } from '../../../ui/query-tabs';
import { toPackageView } from './package-view';
import {
  ApprovePackageDocument,
  CancelPackageDocument,
  MessagePackageDocument,
  PackagePageDocument,
  PausePackageDocument,
  ResumePackageDocument,
} from './package.generated';

@Injectable()
export class PackageFacade {
  private readonly client = inject(GraphqlClient);
  private readonly id = pathParam('packageId');
  private readonly askedTab = queryParam('tab');
  private readonly query = liveQuery(
    PackagePageDocument,
    () => ({ id: this.id() }),
    ({ id }) => [{ kind: 'package', id }, { kind: 'question' }, { kind: 'debt' }, { kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly missing = computed(() => this.query.data()?.workPackage === null);
  readonly workPackage = computed(() => {
    const workPackage = this.query.data()?.workPackage;
    return workPackage?.id === this.id() ? toPackageView(workPackage) : undefined;
  });
  readonly tabs = computed((): QueryTab[] => [
    { name: 'board', label: 'Board', icon: Kanban },
    this.workPackage()?.review
      ? { name: 'report', label: 'Final review', icon: Signature }
      : { name: 'report', label: 'Report', icon: FileText },
    { name: 'debt', label: 'Debt', icon: ReceiptText },
  ]);
  readonly tab = computed(() => currentTab(this.tabs(), this.askedTab()));

  readonly perform = command(async (action: 'approve' | 'pause' | 'resume') => {
    const input = { workPackageId: this.id() };
    if (action === 'pause') await this.client.request(PausePackageDocument, { input });
    else if (action === 'resume') await this.client.request(ResumePackageDocument, { input });
    else
      await this.client.request(ApprovePackageDocument, {
        input: { ...input, version: this.workPackage()?.version },
      });
    await this.query.refetch();
  });

  constructor() {
    const router = inject(Router);
    // A link may hold a prefix of the id, but invalidations name the whole of it.
    effect(() => {
      const id = this.query.data()?.workPackage?.id;
      if (id && id !== this.id())
        void router.navigate(['/packages', id], { replaceUrl: true, queryParamsHandling: 'preserve' });
    });
  }

  async cancel(): Promise<void> {
    await this.client.request(CancelPackageDocument, { input: { workPackageId: this.id() } });
  }

  /** Resolves to what became of the message. */
  async message(text: string): Promise<string> {
    const input = { workPackageId: this.id(), text };
    return (await this.client.request(MessagePackageDocument, { input })).messageWorkPackage.message;
  }
}
