import { computed, inject, type Signal } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { Toasts } from '../../ui/toasts';
import { groupValidations, type RunTarget } from './validation-view';
import {
  StartSetupDocument,
  StartValidationDocument,
  StopValidationDocument,
  TakeValidationChangesDocument,
  ValidationListDocument,
} from './validations.generated';

/** A session's validations and what can be done with them. Create it in an injection context. */
export class ValidationsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly query = liveQuery(
    ValidationListDocument,
    () => ({ sessionId: this.sessionId() }),
    ({ sessionId }) => [{ kind: 'session', id: sessionId }],
  );
  private readonly session = computed(() => this.query.data()?.session);
  private readonly action = command(async (perform: () => Promise<unknown>) => {
    await perform();
    await this.query.refetch();
  });

  readonly state: LoadState = this.query;
  readonly busy = this.action.pending;
  readonly error = this.action.error;
  readonly editable = computed(() => this.session()?.status === 'OPEN');
  readonly hasChecks = computed(() => Boolean(this.session()?.gate?.checks.length));
  readonly proof = computed(() => this.session()?.proof);
  readonly groups = computed(() => {
    const session = this.session();
    return session ? groupValidations(session) : undefined;
  });

  constructor(readonly sessionId: Signal<string>) {}

  runAll(): Promise<boolean> {
    const input = { sessionId: this.sessionId(), force: false };
    return this.action.run(() => this.client.request(StartValidationDocument, { input }));
  }

  /** Asking for one by name means really running it, so an earlier pass is not reused. */
  run(target: RunTarget): Promise<boolean> {
    const sessionId = this.sessionId();
    return this.action.run(() =>
      target === 'setup'
        ? this.client.request(StartSetupDocument, { sessionId })
        : this.client.request(StartValidationDocument, { input: { sessionId, ...target, force: true } }),
    );
  }

  cancel(validationId: string): Promise<boolean> {
    return this.action.run(() => this.client.request(StopValidationDocument, { validationId }));
  }

  takeChanges(validationId: string): Promise<boolean> {
    return this.action.run(async () => {
      const result = await this.client.request(TakeValidationChangesDocument, { validationId });
      this.toasts.show(`Took the changes as checkpoint ${result.takeValidationChanges.number}`);
    });
  }
}
