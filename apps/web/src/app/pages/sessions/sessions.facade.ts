import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { SessionStatus, StartSessionInput } from '@countersign/api';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { ProjectChoicesDocument } from '../../data/project-choices.generated';
import { queryParam } from '../../data/url-state';
import { toSessionRow } from '../../widgets/rows/session-row-view';
import { SESSION_STATUS } from '../../widgets/rows/session-status';
import { SessionsDocument, StartSessionDocument } from './sessions.generated';

const STATUSES = Object.keys(SESSION_STATUS) as SessionStatus[];

/** The URL holds the filter and the page, so every list can be linked to. */
@Injectable()
export class SessionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly after = queryParam('after');
  readonly project = queryParam('project');
  readonly status = queryParam('status');
  readonly search = queryParam('search');

  private readonly query = liveQuery(
    SessionsDocument,
    () => {
      const status = STATUSES.find((each) => each.toLowerCase() === this.status());
      return {
        filter: { projectId: this.project(), status: status && [status], search: this.search() },
        after: this.after(),
      };
    },
    () => [{ kind: 'session' }],
    { keepPrevious: true },
  );
  private readonly projectsQuery = liveQuery(
    ProjectChoicesDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly sessions = computed(() => this.query.data()?.sessions.nodes.map(toSessionRow));
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.sessions.pageInfo));
  readonly filtered = computed(() =>
    [this.project(), this.status(), this.search(), this.after()].some(Boolean),
  );
  readonly projectChoices = computed(() =>
    this.projectsQuery.data()?.projects.map(({ id, name }) => ({ value: id, label: name })),
  );
  readonly statusChoices = STATUSES.map((status) => ({
    value: status.toLowerCase(),
    label: SESSION_STATUS[status].label,
  }));

  async start(input: StartSessionInput): Promise<void> {
    const { startSession } = await this.client.request(StartSessionDocument, { input });
    await this.router.navigate(['/sessions', startSession.id]);
  }

  filterBy(name: 'project' | 'status' | 'search', value: string): void {
    void this.router.navigate([], {
      queryParams: { [name]: value || null, after: null },
      queryParamsHandling: 'merge',
      // One history entry for each keystroke would bury the previous page.
      replaceUrl: name === 'search',
    });
  }
}
