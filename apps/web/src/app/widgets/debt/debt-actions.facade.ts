import { inject, Injectable } from '@angular/core';
import type { ScheduleDebtInput, UpdateDebtInput } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import type { DebtView } from './debt-view';
import { DebtPlacesDocument, ScheduleDebtDocument, UpdateDebtDocument } from './debt.generated';

type Ruling = Pick<UpdateDebtInput, 'status' | 'blocking' | 'note'>;

@Injectable()
export class DebtActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly places = liveQuery(
    DebtPlacesDocument,
    () => ({}),
    () => [{ kind: 'project' }, { kind: 'package' }],
  );

  /** For the buttons that need no dialog. */
  readonly perform = command((debt: DebtView, ruling: Ruling) => this.update(debt, ruling));

  projectName(projectId: string): string | undefined {
    return this.places.data()?.projects.find(({ id }) => id === projectId)?.name;
  }

  /** Those that can still take a chunk. */
  packagesOf(projectId: string): { id: string; title: string }[] {
    return this.places.data()?.workPackages.nodes.filter(({ project }) => project.id === projectId) ?? [];
  }

  async update({ id: debtId, version }: DebtView, ruling: Ruling): Promise<void> {
    await this.client.request(UpdateDebtDocument, { input: { ...ruling, debtId, version } });
    this.toasts.show('Updated the debt');
  }

  async schedule(input: ScheduleDebtInput): Promise<void> {
    await this.client.request(ScheduleDebtDocument, { input });
    this.toasts.show('The debt now has a chunk');
  }
}
