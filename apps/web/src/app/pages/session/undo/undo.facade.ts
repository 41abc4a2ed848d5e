import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { MeFacade } from '../../../data/me.facade';
import { pathParam } from '../../../data/url-state';
import { SessionUndoDocument, UndoPreviewDocument, UndoSessionDocument } from './undo.generated';

@Injectable()
export class UndoLinksFacade {
  private readonly account = inject(MeFacade);
  private readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionUndoDocument,
    () => ({ id: this.sessionId() }),
    ({ id }) => [{ kind: 'session', id }, { kind: 'project' }],
  );
  private readonly session = computed(() => this.query.data()?.session);

  /** What git says, where that is not what its status says: after a revert by hand, say, or an undo of its package. */
  readonly correction = computed(() => {
    const { status, delivery } = this.session() ?? {};
    const expected = status === 'REVERTED' ? 'UNDONE' : 'ON_BRANCH';
    return delivery?.state === 'NOT_LANDED' || delivery?.state === expected ? undefined : delivery?.summary;
  });

  readonly canUndo = computed(() => {
    const { status, undo, delivery } = this.session() ?? {};
    return status === 'LANDED' && delivery?.state === 'ON_BRANCH' && !undo && !this.account.lacks('APPROVER');
  });
  readonly title = computed(() => this.session()?.title);

  readonly links = computed(() => {
    const { undoes, undo } = this.session() ?? {};
    const isDone = undo?.status === 'LANDED';
    return [
      ...(undoes ? [{ lead: 'This session takes back', label: undoes.title, sessionId: undoes.id }] : []),
      ...(undo
        ? [
            {
              lead: isDone ? 'It was undone in' : 'It is being undone in',
              label: 'another session',
              sessionId: undo.id,
            },
          ]
        : []),
    ];
  });
}

@Injectable()
export class UndoDialogFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    UndoPreviewDocument,
    () => ({ sessionId: this.sessionId() }),
    () => [{ kind: 'project' }],
  );

  readonly state: LoadState = this.query;

  readonly preview = computed(() => {
    const preview = this.query.data()?.undoPreview;
    return (
      preview && {
        branch: preview.branch,
        conflicts: preview.conflicts.join(', '),
        dependents: preview.dependents.map(({ commit, paths }) => ({
          id: commit.id,
          subject: commit.subject,
          sessionId: commit.session?.id,
          paths: paths.join(', '),
        })),
      }
    );
  });

  readonly start = command(async () => {
    const { undoSession } = await this.client.request(UndoSessionDocument, {
      input: { sessionId: this.sessionId() },
    });
    await this.router.navigate(['/sessions', undoSession.id, 'diff']);
  });
}
