import { computed, Injectable } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import type { LinkRow } from '../../ui/link-list';
import { requirementStatus } from './requirement-status';
import { RequirementsDocument } from './requirements.generated';

@Injectable()
export class RequirementsFacade {
  private readonly after = queryParam('after');
  private readonly query = liveQuery(
    RequirementsDocument,
    () => ({ after: this.after() }),
    () => [{ kind: 'requirement' }, { kind: 'package' }, { kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.requirements.pageInfo));
  readonly requirements = computed(() =>
    this.query
      .data()
      ?.requirements.nodes.map(({ id, title, status, createdAt, project, standing }): LinkRow => ({
        id,
        title,
        createdAt,
        facts: `${project.name} · ${standing.summary}`,
        status: requirementStatus(status, standing.progress),
      })),
  );
}
