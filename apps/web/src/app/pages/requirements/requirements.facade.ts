import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { AddRequirementInput } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toPaging } from '../../data/paging';
import { queryParam } from '../../data/url-state';
import type { LinkRow } from '../../ui/link-list';
import { REQUIREMENT_STATUS } from './requirement-status';
import { AddRequirementDocument, RequirementsDocument } from './requirements.generated';

@Injectable()
export class RequirementsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly after = queryParam('after');
  private readonly query = liveQuery(
    RequirementsDocument,
    () => ({ after: this.after() }),
    () => [{ kind: 'requirement' }],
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
        status: REQUIREMENT_STATUS[status],
      })),
  );

  readonly add = command(async (input: AddRequirementInput) => {
    const { addRequirement } = await this.client.request(AddRequirementDocument, { input });
    await this.router.navigate(['/requirements', addRequirement.id]);
  });
}
