import { computed, Injectable, linkedSignal, type Signal, signal } from '@angular/core';
import { liveQuery, type LoadState } from '../data/live-query';
import { type QuestionView, toQuestionView } from '../questions/question-view';
import { keepQuestionsInUse, type QuestionItem, toSessionGroups } from './inbox-view';
import { InboxDocument } from './inbox.generated';

@Injectable()
export class InboxFacade {
  private readonly query = liveQuery(
    InboxDocument,
    () => ({}),
    () => [{ kind: 'question' }, { kind: 'session' }],
  );
  private readonly inUse = signal<ReadonlySet<string>>(new Set());
  private readonly open = computed(() => this.query.data()?.questions.nodes.map(toQuestionView) ?? []);

  readonly state: LoadState = this.query;
  readonly questions: Signal<QuestionItem[]> = linkedSignal<
    [QuestionView[], ReadonlySet<string>],
    QuestionItem[]
  >({
    source: () => [this.open(), this.inUse()],
    computation: ([open, inUse], previous) => keepQuestionsInUse(open, previous?.value ?? [], inUse),
  });
  readonly questionCount = computed(() => this.query.data()?.questions.totalCount ?? 0);
  readonly furtherQuestions = computed(() => this.questionCount() - this.open().length);
  readonly hasFurtherSessions = computed(() => this.query.data()?.sessions.pageInfo.hasNextPage ?? false);
  readonly groups = computed(() => {
    const data = this.query.data();
    return data && toSessionGroups(data);
  });

  setInUse(questionId: string, inUse: boolean): void {
    this.inUse.update((ids) => {
      if (ids.has(questionId) === inUse) return ids;
      return new Set(inUse ? [...ids, questionId] : [...ids].filter((id) => id !== questionId));
    });
  }
}
