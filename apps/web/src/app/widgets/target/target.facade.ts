import { computed, inject, Injectable, type Signal } from '@angular/core';
import { Router } from '@angular/router';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import { type LagFragment, SyncTargetDocument, WhereWorkStartsDocument } from './target.generated';

export interface LagView {
  projectId: string;
  branch: string;
  message: string;
  /** What its button says. */
  remedy: string;
}

export function toLagView(projectId: string, lag: LagFragment | null): LagView | undefined {
  if (!lag) return undefined;
  const { branch, upstream, ahead, message } = lag;
  return { projectId, branch, message, remedy: ahead === 0 ? `Update ${branch}` : `Merge ${upstream}` };
}

interface StartView {
  projectTarget: string;
  /** The branch that the user's checkout is on, when work would start from another. */
  elsewhere: string | undefined;
  lag: LagView | undefined;
}

/** Call it in an injection context. An empty branch stands for the project's. */
export function whereWorkStarts(
  projectId: () => string | undefined,
  branch: () => string,
): Signal<StartView | undefined> {
  const query = liveQuery(
    WhereWorkStartsDocument,
    () => {
      const id = projectId();
      return id ? { id, branch: branch() || null } : undefined;
    },
    () => [{ kind: 'project' }],
    { keepPrevious: true },
  );
  return computed(() => {
    const project = query.data()?.project;
    if (!project) return undefined;
    const { targetBranch, checkedOutBranch, lag } = project;
    const isElsewhere = branch() === '' && checkedOutBranch !== targetBranch && checkedOutBranch !== 'HEAD';
    return {
      projectTarget: targetBranch,
      elsewhere: isElsewhere ? (checkedOutBranch ?? undefined) : undefined,
      lag: toLagView(projectId() ?? '', lag),
    };
  });
}

@Injectable()
export class SyncFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly toasts = inject(Toasts);

  readonly sync = command(async ({ projectId, branch }: LagView) => {
    const input = { projectId, targetBranch: branch };
    const { message, session } = (await this.client.request(SyncTargetDocument, { input })).syncTarget;
    this.toasts.show(message);
    if (session) await this.router.navigate(['/sessions', session.id]);
  });
}
