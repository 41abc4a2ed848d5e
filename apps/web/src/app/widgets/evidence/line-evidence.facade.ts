import { computed, inject, type Signal } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import { MeFacade } from '../../data/me.facade';
import { Toasts } from '../../ui/toasts';
import { AskForMissingTestsDocument, LineEvidenceDocument } from './evidence.generated';
import { tally, toTriedLinesView } from './line-evidence-view';

/** Which changed lines the tests notice. No page waits for it. Create it in an injection context. */
export class LineEvidenceFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly account = inject(MeFacade);
  private readonly query = liveQuery(
    LineEvidenceDocument,
    () => ({ id: this.sessionId() }),
    ({ id }) => [{ kind: 'session', id }],
  );
  private readonly runs = computed(
    () => this.query.data()?.session?.lineEvidence.map(toTriedLinesView) ?? [],
  );

  readonly byPath = computed(() => Map.groupBy(this.runs(), ({ path }) => path));
  readonly tally = computed(() => tally(this.runs()));
  readonly unnoticed = computed(() => this.runs().filter(({ isUnnoticed }) => isUnnoticed));
  readonly canAsk = computed(() => {
    const { agent, working } = this.query.data()?.session?.followUp ?? {};
    return this.unnoticed().length > 0 && Boolean(agent) && !working && !this.account.lacks('APPROVER');
  });

  readonly askForTests = command(async () => {
    const input = { sessionId: this.sessionId() };
    const { askForMissingTests } = await this.client.request(AskForMissingTestsDocument, { input });
    this.toasts.show(`Asked ${askForMissingTests.agent} for the missing tests`);
    await this.query.refetch();
  });
  readonly error = computed(() => this.askForTests.error() ?? this.query.error());

  constructor(private readonly sessionId: Signal<string>) {}
}
