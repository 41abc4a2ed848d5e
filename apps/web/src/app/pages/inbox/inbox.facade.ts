import { computed, Injectable } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { questionItems } from '../../widgets/question/question-items';
import { toQuestionView } from '../../widgets/question/question-view';
import { UNDER_WAY } from '../../widgets/rows/run-status';
import { toGroups } from './inbox-view';
import { InboxDocument } from './inbox.generated';

@Injectable()
export class InboxFacade {
  private readonly query = liveQuery(
    InboxDocument,
    () => ({ underWay: UNDER_WAY }),
    () => [{ kind: 'question' }, { kind: 'session' }, { kind: 'run' }, { kind: 'package' }],
  );
  private readonly open = computed(() => this.query.data()?.questions.nodes.map(toQuestionView) ?? []);

  readonly state: LoadState = this.query;
  readonly questions = questionItems(this.open);
  readonly questionCount = computed(() => this.query.data()?.questions.totalCount ?? 0);
  readonly furtherQuestions = computed(() => this.questionCount() - this.open().length);
  readonly hasFurtherSessions = computed(() => this.query.data()?.sessions.pageInfo.hasNextPage ?? false);
  readonly groups = computed(() => {
    const data = this.query.data();
    return data && toGroups(data);
  });
}
