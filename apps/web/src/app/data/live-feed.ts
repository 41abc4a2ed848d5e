import { effect, inject, signal, type Signal, untracked } from '@angular/core';
import type { TypedDocument } from '@countersign/api';
import { type ApiError, toApiError } from './api-error';
import { coalesce } from './coalesce';
import { GraphqlClient } from './graphql-client';
import type { LoadState } from './live-query';
import { LiveSocket } from './live-socket';

interface Cursor {
  id: string;
  offset: number;
}

interface Feed<Data, Page, Value> {
  /** What is invalidated when there is more. */
  kind: string;
  document: TypedDocument<Data, Cursor>;
  pageOf: (data: Data) => Page | undefined;
  empty: Value;
  add: (value: Value, page: Page) => Value;
}

export interface LiveFeed<Value> extends LoadState {
  readonly value: Signal<Value>;
}

/** Something that grows, such as output. Each fetch asks only for what is new. Call this in an injection context. */
export function liveFeed<Data, Page extends { nextOffset: number; hasMore: boolean }, Value>(
  id: Signal<string>,
  { kind, document, pageOf, empty, add }: Feed<Data, Page, Value>,
): LiveFeed<Value> {
  const client = inject(GraphqlClient);
  const socket = inject(LiveSocket);
  const value = signal(empty);
  const loading = signal(true);
  const error = signal<ApiError | undefined>(undefined);
  let cursor: Cursor | undefined;

  async function readToEnd(): Promise<void> {
    for (let hasMore = true; cursor && hasMore;) {
      const asked = cursor;
      const page = pageOf(await client.request(document, asked));
      if (!page || cursor !== asked) return;
      value.update((before) => add(before, page));
      cursor = { id: asked.id, offset: page.nextOffset };
      hasMore = page.hasMore;
    }
  }

  const refetch = coalesce(async () => {
    error.set(await readToEnd().then(() => undefined, toApiError));
    loading.set(false);
  });

  effect((onCleanup) => {
    const watch = { kind, id: id() };
    cursor = { id: watch.id, offset: 0 };
    value.set(empty);
    const unwatch = untracked(() => socket.watch([watch], () => void refetch()));
    onCleanup(() => {
      cursor = undefined;
      unwatch();
    });
  });

  return { value, loading, error, refetch };
}
