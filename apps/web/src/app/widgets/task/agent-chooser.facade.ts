import { computed, inject, Injectable, signal } from '@angular/core';
import { type ApiError, toApiError } from '../../data/api-error';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery } from '../../data/live-query';
import {
  AgentNamesDocument,
  AskAgentOffersDocument,
  type AskAgentOffersMutation,
} from './agent-chooser.generated';

interface Asked {
  agent: string;
  offers?: AskAgentOffersMutation['askAgentOffers'];
  error?: ApiError;
}

@Injectable()
export class AgentChooserFacade {
  private readonly client = inject(GraphqlClient);
  private readonly query = liveQuery(
    AgentNamesDocument,
    () => ({}),
    () => [{ kind: 'settings' }],
  );
  private readonly latest = signal<Asked | undefined>(undefined);

  readonly names = computed(() => {
    const settings = this.query.data()?.settings;
    return settings ? [...settings.models, ...settings.agents].map(({ name }) => name) : [];
  });
  /** It has neither offers nor an error while the agent starts. */
  readonly asked = this.latest.asReadonly();

  async ask(agent: string, projectId: string): Promise<void> {
    const asked = { agent };
    this.latest.set(asked);
    const answer = await this.client.request(AskAgentOffersDocument, { input: { agent, projectId } }).then(
      ({ askAgentOffers: offers }) => ({ offers }),
      (cause: unknown) => ({ error: toApiError(cause) }),
    );
    if (this.latest() === asked) this.latest.set({ agent, ...answer });
  }
}
