import { computed, inject, Injectable } from '@angular/core';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { LiveSocket } from '../../data/live-socket';
import { PausedDocument, WaitingQuestionsDocument } from './shell.generated';

@Injectable({ providedIn: 'root' })
export class ShellFacade {
  private readonly query = liveQuery(
    WaitingQuestionsDocument,
    () => ({}),
    () => [{ kind: 'question' }],
  );
  private readonly pause = liveQuery(
    PausedDocument,
    () => ({}),
    () => [{ kind: 'installation' }],
  );

  readonly paused = computed(() => Boolean(this.pause.data()?.pause));
  readonly signedOut = inject(GraphqlClient).signedOut;
  readonly offline = inject(LiveSocket).offline;
  readonly waitingQuestions = computed(() => this.query.data()?.questions.totalCount ?? 0);
}
