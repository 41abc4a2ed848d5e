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
  isAsking: boolean;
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
  readonly asked = this.latest.asReadonly();

  /** Asked for another model, it keeps the list of models meanwhile. */
  async ask(agent: string, model: string | null, projectId: string): Promise<void> {
    const known = this.latest();
    const models = known?.agent === agent ? known.offers?.models : undefined;
    const asked = { agent, isAsking: true, ...(models && { offers: { models, efforts: [] } }) };
    this.latest.set(asked);
    const answer = await this.client
      .request(AskAgentOffersDocument, { input: { agent, model, projectId } })
      .then(
        ({ askAgentOffers: offers }) => ({ offers }),
        (cause: unknown) => ({ error: toApiError(cause) }),
      );
    if (this.latest() === asked) this.latest.set({ ...asked, isAsking: false, ...answer });
  }
}
