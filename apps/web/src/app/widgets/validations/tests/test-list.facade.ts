import { computed, signal, type Signal } from '@angular/core';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { ValidationTestsDocument } from '../validations.generated';
import { toReportView } from './report-view';

const PAGE = 25;

/** One validation's tests, a page at a time. Create it in an injection context. */
export class TestListFacade {
  private readonly offset = signal(0);
  private readonly query = liveQuery(
    ValidationTestsDocument,
    () => ({ sessionId: this.sessionId(), id: this.validationId(), first: PAGE, offset: this.offset() }),
    // The base's report may arrive later.
    ({ sessionId }) => [{ kind: 'session', id: sessionId }],
    { keepPrevious: true },
  );

  readonly state: LoadState = this.query;
  readonly report = computed(() => {
    const data = this.query.data();
    return data && toReportView(this.sessionId(), data);
  });
  readonly paging = computed(() => {
    const total = this.report()?.total ?? 0;
    const end = Math.min(this.offset() + PAGE, total);
    const label = `${this.offset() + 1} to ${end} of ${total}`;
    return total > PAGE ? { label, isFirst: this.offset() === 0, isLast: end === total } : null;
  });

  constructor(
    private readonly sessionId: Signal<string>,
    private readonly validationId: Signal<string>,
  ) {}

  turn(pages: number): void {
    this.offset.update((offset) => offset + pages * PAGE);
  }
}
