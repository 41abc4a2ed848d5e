import { computed, effect, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam, queryParam } from '../../../data/url-state';
import { stopwatch } from '../../../ui/stopwatch';
import { toQuestionView } from '../../../widgets/question/question-view';
import { AT_WORK } from '../../../widgets/rows/run-status';
import { toRunView } from './run-view';
import { RunActivityDocument, RunPageDocument, RunQuestionsDocument } from './run.generated';
import { toGauges } from './usage-view';

@Injectable()
export class RunFacade {
  private readonly id = pathParam('runId');
  private readonly version = queryParam('plan');
  private readonly comparedVersion = queryParam('compare');
  private readonly query = liveQuery(
    RunPageDocument,
    () => ({ id: this.id() }),
    ({ id }) => [{ kind: 'run', id }, { kind: 'session' }],
  );
  /** For the other facades of the page; no template reads it. */
  readonly stored = computed(() => {
    const run = this.query.data()?.run;
    return run?.id === this.id() ? run : undefined;
  });
  private readonly found = computed(() => this.stored() && { id: this.id() });
  private readonly questionsQuery = liveQuery(RunQuestionsDocument, this.found, () => [{ kind: 'question' }]);
  // Apart from the plans, because it is fetched several times a second while a model writes.
  private readonly activity = liveQuery(RunActivityDocument, this.found, ({ id }) => [
    { kind: 'run', id },
    { kind: 'conversation' },
  ]);
  private readonly spending = computed(() => ({ run: this.activity.data()?.run, fetchedAt: Date.now() }));
  private readonly isAtWork = computed(() =>
    AT_WORK.some((status) => status === this.spending().run?.status),
  );
  private readonly now = stopwatch(this.isAtWork);

  readonly state: LoadState = this.query;
  readonly missing = computed(() => this.query.data()?.run === null);
  readonly run = computed(() => {
    const run = this.stored();
    return run && toRunView(run);
  });
  /** Without their link to the run, which is this page. */
  readonly questions = computed(
    () =>
      this.questionsQuery
        .data()
        ?.questions.nodes.map((question) => ({ ...toQuestionView(question), runId: null })) ?? [],
  );
  readonly conversationIds = computed(() => this.activity.data()?.conversations.map(({ id }) => id) ?? []);
  readonly gauges = computed(() => {
    const { run, fetchedAt } = this.spending();
    return run ? toGauges(run, this.isAtWork() ? Math.max(this.now() - fetchedAt, 0) : 0) : [];
  });
  /** The version in the URL, or else the latest. */
  readonly plan = computed(() => {
    const plans = this.run()?.plans;
    return plans?.find(({ version }) => String(version) === this.version()) ?? plans?.at(-1);
  });
  readonly comparedPlan = computed(() =>
    this.run()?.plans.find((plan) => String(plan.version) === this.comparedVersion() && plan !== this.plan()),
  );

  constructor() {
    const router = inject(Router);
    // A link may hold a prefix of the id, but invalidations name the whole of it.
    effect(() => {
      const id = this.query.data()?.run?.id;
      if (id && id !== this.id())
        void router.navigate(['/runs', id], { replaceUrl: true, queryParamsHandling: 'preserve' });
    });
  }
}
