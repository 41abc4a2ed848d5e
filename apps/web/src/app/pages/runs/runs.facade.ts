import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { RunStatus } from '@countersign/api';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import { toRunRow } from '../../widgets/rows/run-row-view';
import { UNDER_WAY } from '../../widgets/rows/run-status';
import { RunsDocument } from './runs.generated';

const STATUS_CHOICES: { value: string; label: string; statuses: RunStatus[] }[] = [
  { value: 'under-way', label: 'Under way', statuses: UNDER_WAY },
  { value: 'planned', label: 'Only planned', statuses: ['PLANNED', 'DRY_RUN'] },
  { value: 'completed', label: 'Completed', statuses: ['COMPLETED'] },
  { value: 'failed', label: 'Failed', statuses: ['FAILED'] },
  { value: 'stopped', label: 'Stopped', statuses: ['CANCELLED', 'REJECTED', 'REFERRED'] },
];

/** The URL holds the filter and the page, so every list can be linked to. */
@Injectable()
export class RunsFacade {
  private readonly router = inject(Router);
  private readonly after = queryParam('after');
  readonly status = queryParam('status');
  readonly search = queryParam('search');

  private readonly query = liveQuery(
    RunsDocument,
    () => ({
      filter: {
        status: STATUS_CHOICES.find(({ value }) => value === this.status())?.statuses,
        search: this.search(),
      },
      after: this.after(),
    }),
    () => [{ kind: 'run' }],
    { keepPrevious: true },
  );

  readonly state: LoadState = this.query;
  readonly statusChoices = STATUS_CHOICES;
  readonly runs = computed(() => this.query.data()?.runs.nodes.map(toRunRow));
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.runs.pageInfo));
  readonly filtered = computed(() => [this.status(), this.search(), this.after()].some(Boolean));

  filterBy(name: 'status' | 'search', value: string): void {
    void this.router.navigate([], {
      queryParams: { [name]: value || null, after: null },
      queryParamsHandling: 'merge',
      replaceUrl: name === 'search',
    });
  }
}
