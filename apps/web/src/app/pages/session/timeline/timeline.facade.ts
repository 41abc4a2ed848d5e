import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { toPaging } from '../../../data/paging';
import { pathParam, queryParam } from '../../../data/url-state';
import { Toasts } from '../../../ui/toasts';
import { type CheckpointView, toTimelineEntries } from './timeline-view';
import { RestoreCheckpointDocument, SessionTimelineDocument } from './timeline.generated';

@Injectable()
export class TimelineFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly after = queryParam('after');
  readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionTimelineDocument,
    () => ({ id: this.sessionId(), after: this.after() }),
    ({ id }) => [{ kind: 'session', id }],
  );

  readonly state: LoadState = this.query;
  readonly paging = computed(() => toPaging(this.after(), this.query.data()?.session?.timeline.pageInfo));
  readonly entries = computed(() => {
    const session = this.query.data()?.session;
    return session ? toTimelineEntries(session) : undefined;
  });

  /** Needs no confirmation: a restore is one more checkpoint, so it can be undone by another. */
  readonly restore = command(async ({ id, number }: CheckpointView) => {
    const input = { sessionId: this.sessionId(), checkpointId: id };
    const { restoreCheckpoint } = await this.client.request(RestoreCheckpointDocument, { input });
    this.toasts.show(`Restored checkpoint ${number} as checkpoint ${restoreCheckpoint.number}`);
  });
}
