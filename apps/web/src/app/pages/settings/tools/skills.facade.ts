import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { ProjectChoicesDocument } from '../../../data/project-choices.generated';
import { queryParam } from '../../../data/url-state';
import { SkillsDocument } from './tools.generated';

@Injectable()
export class SkillsFacade {
  private readonly router = inject(Router);
  private readonly chosen = queryParam('project');
  private readonly projectsQuery = liveQuery(
    ProjectChoicesDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );
  readonly projects = computed(() => this.projectsQuery.data()?.projects);
  readonly projectId = computed(() => this.chosen() ?? this.projects()?.[0]?.id);

  private readonly query = liveQuery(
    SkillsDocument,
    () => {
      const projectId = this.projectId();
      return projectId === undefined ? undefined : { projectId };
    },
    ({ projectId }) => [{ kind: 'project', id: projectId }],
  );

  readonly state = computed((): LoadState => (this.projects() ? this.query : this.projectsQuery));
  readonly problems = computed(() => this.query.data()?.skills.problems ?? []);
  readonly skills = computed(() =>
    this.query.data()?.skills.nodes.map(({ checks, ...skill }) => {
      const names = checks.map(({ check, command }) => `\`${check ?? command ?? ''}\``);
      return {
        ...skill,
        judgedBy:
          names.length > 0
            ? `It succeeds when these pass: ${names.join(', ')}`
            : 'It has no checks of its own.',
      };
    }),
  );

  choose(project: string): void {
    void this.router.navigate([], { queryParams: { project } });
  }
}
