import { effect, inject, signal, type Signal, untracked } from '@angular/core';
import { type ApiError, toApiError } from '../data/api-error';
import { coalesce } from '../data/coalesce';
import { GraphqlClient } from '../data/graphql-client';
import type { LoadState } from '../data/live-query';
import { LiveSocket } from '../data/live-socket';
import { ValidationOutputPageDocument } from './validations.generated';

export interface LiveOutput extends LoadState {
  readonly text: Signal<string>;
}

/** One validation's output; each fetch asks only for what is new. Call this in an injection context. */
export function liveOutput(validationId: Signal<string>): LiveOutput {
  const client = inject(GraphqlClient);
  const socket = inject(LiveSocket);
  const text = signal('');
  const loading = signal(true);
  const error = signal<ApiError | undefined>(undefined);
  let cursor: { id: string; offset: number } | undefined;

  async function readToEnd(): Promise<void> {
    for (let hasMore = true; cursor && hasMore;) {
      const asked = cursor;
      const { validation } = await client.request(ValidationOutputPageDocument, asked);
      if (!validation || cursor !== asked) return;
      text.update((before) => before + validation.output.text);
      cursor = { id: asked.id, offset: validation.output.nextOffset };
      hasMore = validation.output.hasMore;
    }
  }

  const refetch = coalesce(async () => {
    error.set(await readToEnd().then(() => undefined, toApiError));
    loading.set(false);
  });

  effect((onCleanup) => {
    const id = validationId();
    cursor = { id, offset: 0 };
    text.set('');
    const unwatch = untracked(() => socket.watch([{ kind: 'validation', id }], () => void refetch()));
    onCleanup(() => {
      cursor = undefined;
      unwatch();
    });
  });

  return { text, loading, error, refetch };
}
