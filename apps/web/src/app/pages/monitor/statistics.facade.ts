import { computed, Injectable, signal } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { StatisticsDocument } from './monitor.generated';
import { chartsOf, rankingsOf } from './statistics-view';

@Injectable()
export class StatisticsFacade {
  readonly days = signal(30);
  /** They are most of the answer, so they wait until a table of figures is opened. */
  readonly withSessions = signal(false);
  private readonly query = liveQuery(
    StatisticsDocument,
    () => ({ days: this.days(), withSessions: this.withSessions() }),
    () => [{ kind: 'job' }, { kind: 'question' }],
    { keepPrevious: true },
  );
  /** Most invalidations change no figure, and those must not redraw the charts. */
  private readonly statistics = computed(() => this.query.data()?.statistics, {
    equal: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });

  readonly state: LoadState = this.query;
  readonly view = computed(() => {
    const statistics = this.statistics();
    return statistics && { charts: chartsOf(statistics), rankings: rankingsOf(statistics) };
  });
}
