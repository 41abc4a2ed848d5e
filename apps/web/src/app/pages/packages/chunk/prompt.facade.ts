import { computed, inject, Injectable, signal } from '@angular/core';
import type { ChunkPromptKind } from '@countersign/api';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { Toasts } from '../../../ui/toasts';
import { ChunkPromptDocument, SendChunkPromptDocument } from './chunk.generated';

@Injectable()
export class PromptFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly id = pathParam('packageId');
  private readonly key = pathParam('chunkKey');

  readonly kind = signal<ChunkPromptKind>('DEVELOPER');
  private readonly subject = computed(() => ({
    workPackageId: this.id(),
    chunkKey: this.key(),
    kind: this.kind(),
  }));
  private readonly query = liveQuery(ChunkPromptDocument, this.subject, () => [{ kind: 'package' }]);

  readonly state: LoadState = this.query;
  /** Why the chunk's state calls for no such prompt, which is no failure. */
  readonly absence = computed(() =>
    this.query.error()?.code === 'STALE' ? this.query.error()?.message : undefined,
  );
  readonly prompt = computed(() => (this.absence() ? undefined : this.query.data()?.chunkPrompt));

  readonly send = command(async (stamp: string) => {
    const input = { ...this.subject(), stamp };
    await this.client.request(SendChunkPromptDocument, { input }).finally(() => this.query.refetch());
    this.toasts.show('Sent the prompt');
  });
}
