import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { MeFacade } from '../../../data/me.facade';
import { pathParam } from '../../../data/url-state';
import { toOverviewView } from './overview-view';
import {
  AddNoteDocument,
  AddPlanStepDocument,
  SessionOverviewDocument,
  SetCommitMessageDocument,
} from './overview.generated';

@Injectable()
export class OverviewFacade {
  private readonly client = inject(GraphqlClient);
  private readonly account = inject(MeFacade);
  readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionOverviewDocument,
    () => ({ id: this.sessionId() }),
    ({ id }) => [{ kind: 'session', id }, { kind: 'project' }],
  );

  readonly state: LoadState = this.query;
  readonly mayWrite = computed(() => !this.account.lacks('APPROVER'));
  readonly overview = computed(() => {
    const session = this.query.data()?.session;
    return session ? toOverviewView(session) : undefined;
  });

  readonly addPlanStep = command((title: string) =>
    this.client.request(AddPlanStepDocument, { input: { sessionId: this.sessionId(), title } }),
  );
  readonly addNote = command((message: string) =>
    this.client.request(AddNoteDocument, { input: { sessionId: this.sessionId(), message } }),
  );
  readonly setCommitMessage = command(async (message: string, replaces: string | undefined) => {
    await this.client.request(SetCommitMessageDocument, {
      input: { sessionId: this.sessionId(), message, replaces },
    });
    // The editor closes next, and must not uncover the old message.
    await this.query.refetch();
  });
}
