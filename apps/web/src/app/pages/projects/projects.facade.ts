import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import { toProjectView } from './project-view';
import { AddProjectDocument, ProjectsDocument } from './projects.generated';

@Injectable()
export class ProjectsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly query = liveQuery(
    ProjectsDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly projects = computed(() => this.query.data()?.projects.map(toProjectView));

  readonly add = command(async (path: string, targetBranch: string) => {
    const input = { path: path.trim(), targetBranch: targetBranch.trim() || null };
    const { addProject } = await this.client.request(AddProjectDocument, { input });
    this.toasts.show(`Added ${addProject.name}`);
  });
}
