import { computed, effect, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { liveQuery, type LoadState } from '../../data/live-query';
import { pathParam } from '../../data/url-state';
import { toQuestionView } from '../../widgets/question/question-view';
import { toSessionView } from './session-view';
import { SessionPageDocument, SessionQuestionsDocument } from './session.generated';

@Injectable()
export class SessionFacade {
  private readonly id = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionPageDocument,
    () => ({ id: this.id() }),
    // The gate also depends on the project: its rules, and where its target branch stands.
    ({ id }) => [{ kind: 'session', id }, { kind: 'project' }, { kind: 'run' }],
  );
  private readonly questionsQuery = liveQuery(
    SessionQuestionsDocument,
    () => (this.session() ? { id: this.id() } : undefined),
    () => [{ kind: 'question' }],
  );

  readonly state: LoadState = this.query;
  readonly missing = computed(() => this.query.data()?.session === null);
  readonly session = computed(() => {
    const session = this.query.data()?.session;
    return session?.id === this.id() ? toSessionView(session) : undefined;
  });
  /** The page's own buttons answer the question of landing. */
  readonly questions = computed(() =>
    (this.questionsQuery.data()?.questions.nodes ?? [])
      .filter(({ topic }) => topic !== 'landing')
      .map((question) => ({ ...toQuestionView(question), session: undefined })),
  );

  constructor() {
    const router = inject(Router);
    // A link may hold a prefix of the id, but invalidations name the whole of it.
    effect(() => {
      const id = this.query.data()?.session?.id;
      if (id && id !== this.id()) {
        void router.navigateByUrl(router.url.replace(/^\/sessions\/[^/?#]+/, `/sessions/${id}`), {
          replaceUrl: true,
        });
      }
    });
  }
}
