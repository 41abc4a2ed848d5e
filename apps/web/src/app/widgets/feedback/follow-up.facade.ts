import { computed, inject, Injectable } from '@angular/core';
import type { FollowUpInput, TurnStatus } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { MeFacade } from '../../data/me.facade';
import { pathParam } from '../../data/url-state';
import { FollowUpDocument, FollowUpStateDocument, StopTurnDocument } from './feedback.generated';

const UNDER_WAY: readonly TurnStatus[] = ['QUEUED', 'RUNNING', 'WAITING'];

@Injectable()
export class FollowUpFacade {
  private readonly client = inject(GraphqlClient);
  private readonly account = inject(MeFacade);
  readonly id = pathParam('sessionId');
  private readonly query = liveQuery(
    FollowUpStateDocument,
    () => ({ id: this.id() }),
    ({ id }) => [{ kind: 'session', id }],
  );

  readonly state: LoadState = this.query;
  /** Undefined unless the session is open, and the person may write to its agent. */
  readonly view = computed(() => {
    const session = this.query.data()?.session;
    if (session?.status !== 'OPEN' || this.account.lacks('APPROVER')) return undefined;
    const { agent, refusal, turn } = session.followUp;
    return {
      agent,
      refusal,
      projectId: session.project.id,
      runningTurnId: turn && UNDER_WAY.includes(turn.status) ? turn.id : undefined,
      canContinue: agent !== null && turn?.status === 'FAILED',
    };
  });

  readonly send = command(async (message: string, extras: Partial<FollowUpInput> = {}) => {
    await this.client.request(FollowUpDocument, { input: { ...extras, sessionId: this.id(), message } });
    await this.query.refetch();
  });
  readonly stop = command(async (id: string) => {
    await this.client.request(StopTurnDocument, { id });
    await this.query.refetch();
  });
}
