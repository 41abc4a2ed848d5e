import { computed, Injectable } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { pathParam } from '../../data/url-state';
import { SessionConversationsDocument } from './conversations.generated';

@Injectable()
export class SessionAgentFacade {
  private readonly id = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionConversationsDocument,
    () => ({ id: this.id() }),
    () => [{ kind: 'conversation' }],
  );

  readonly state: LoadState = this.query;
  readonly conversationIds = computed(() => this.query.data()?.session?.conversations.map(({ id }) => id));
}
