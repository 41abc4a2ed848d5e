import { computed, inject, Injectable, signal } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { plural } from '../../ui/format';
import { Toasts } from '../../ui/toasts';
import { type ProjectView, toProjectView } from './project-view';
import {
  AddProjectDocument,
  ProjectHoldingsDocument,
  ProjectsDocument,
  RemoveProjectDocument,
  SetProjectDocument,
} from './projects.generated';

@Injectable()
export class ProjectsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly query = liveQuery(
    ProjectsDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );

  readonly removing = signal<ProjectView | undefined>(undefined);
  private readonly holdingsQuery = liveQuery(
    ProjectHoldingsDocument,
    () => {
      const id = this.removing()?.id;
      return id === undefined ? undefined : { id };
    },
    () => [{ kind: 'session' }],
  );

  readonly state: LoadState = this.query;
  /** What would go with the project that is being removed. */
  readonly holdings = computed(() => {
    const holdings = this.holdingsQuery.data()?.project?.holdings;
    if (!holdings) return undefined;
    const { sessions, openSessions, memories } = holdings;
    return {
      all: `${plural(sessions, 'session')} and ${memories === 1 ? '1 memory' : `${memories} memories`}`,
      open: openSessions > 0 ? plural(openSessions, 'open session') : undefined,
    };
  });
  readonly projects = computed(() => this.query.data()?.projects.map(toProjectView));

  readonly add = command(async (path: string, targetBranch: string) => {
    const input = { path: path.trim(), targetBranch: targetBranch.trim() || null };
    const known = this.projects() ?? [];
    const { addProject } = await this.client.request(AddProjectDocument, { input });
    const isKnown = known.some(({ id }) => id === addProject.id);
    this.toasts.show(isKnown ? `${addProject.name} is a project already` : `Added ${addProject.name}`);
  });

  /** Sends only what differs from the project as it was shown. */
  async edit(shown: ProjectView, typed: Pick<ProjectView, 'path' | 'targetBranch'>): Promise<void> {
    const changed = (key: keyof typeof typed): string | null =>
      typed[key].trim() === shown[key] ? null : typed[key].trim();
    const input = {
      projectId: shown.id,
      version: shown.version,
      path: changed('path'),
      targetBranch: changed('targetBranch'),
    };
    if (input.path === null && input.targetBranch === null) return;
    const { setProject } = await this.client.request(SetProjectDocument, { input });
    this.toasts.show(`Changed ${setProject.name}`);
  }

  async remove({ id, name }: ProjectView, force: boolean): Promise<void> {
    const { removeProject } = await this.client.request(RemoveProjectDocument, {
      input: { projectId: id, force },
    });
    this.toasts.show([`Removed ${name}.`, ...removeProject.remains].join(' '));
  }
}
