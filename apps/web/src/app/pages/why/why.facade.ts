import { computed, Injectable, signal } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { pathParam, queryParam } from '../../data/url-state';
import { toFacts, toLines } from './why-view';
import { BlameDocument, LineOriginDocument, ProjectFilesDocument } from './why.generated';

@Injectable()
export class WhyFacade {
  private readonly projectId = pathParam('projectId');
  private readonly lineNumber = queryParam('line');
  readonly path = queryParam('file');
  readonly search = signal('');

  private readonly filesQuery = liveQuery(
    ProjectFilesDocument,
    () => ({ id: this.projectId(), search: this.search() }),
    ({ id }) => [{ kind: 'project', id }],
    { keepPrevious: true },
  );
  private readonly blameQuery = liveQuery(
    BlameDocument,
    () => {
      const path = this.path();
      return path === undefined ? undefined : { id: this.projectId(), path };
    },
    ({ id }) => [{ kind: 'project', id }],
  );
  private readonly originQuery = liveQuery(
    LineOriginDocument,
    () => {
      const id = this.selected()?.commit.sessionId;
      return id ? { id } : undefined;
    },
    () => [],
  );

  readonly filesState: LoadState = this.filesQuery;
  readonly blameState: LoadState = this.blameQuery;

  readonly project = computed(() => {
    const project = this.filesQuery.data()?.project;
    return project && { name: project.name, branch: project.targetBranch, files: project.files };
  });
  readonly lines = computed(() => toLines(this.blameQuery.data()?.project?.blame ?? []));
  readonly selected = computed(() => this.lines()[Number(this.lineNumber()) - 1]);
  readonly facts = computed(() => {
    const session = this.originQuery.data()?.session;
    return session ? toFacts(session) : [];
  });
}
