import { computed, effect, inject, linkedSignal, type Signal, untracked } from '@angular/core';
import type { TypedDocument, Watch } from '@countersign/api';
import { type ApiError, toApiError } from './api-error';
import { coalesce } from './coalesce';
import { GraphqlClient } from './graphql-client';
import { LiveSocket } from './live-socket';

/** What a page needs to show loading and failure. It carries no response, so a template may see it. */
export interface LoadState {
  /** There is nothing to show yet. False during a refetch. */
  readonly loading: Signal<boolean>;
  readonly error: Signal<ApiError | undefined>;
  refetch(): Promise<void>;
}

export interface LiveQuery<Data> extends LoadState {
  /** Kept during a refetch, and when a refetch fails. */
  readonly data: Signal<Data | undefined>;
}

interface LiveQueryOptions {
  /** Keeps the last result on screen when the variables change. For filters, not for ids. */
  keepPrevious?: boolean;
}

interface Outcome<Data> {
  data?: Data;
  error?: ApiError;
}

/**
 * A query that is fetched again whenever something it watches is invalidated. `variables` may read signals;
 * while it returns undefined, nothing is fetched. Call this in an injection context.
 */
export function liveQuery<Data, Variables>(
  document: TypedDocument<Data, Variables>,
  variables: () => NoInfer<Variables> | undefined,
  watches: (variables: NoInfer<Variables>) => readonly Watch[],
  { keepPrevious = false }: LiveQueryOptions = {},
): LiveQuery<Data> {
  const client = inject(GraphqlClient);
  const socket = inject(LiveSocket);
  const request = computed(variables, { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) });
  const outcome = linkedSignal<Variables | undefined, Outcome<Data>>({
    source: request,
    computation: (_, previous) => ({ data: keepPrevious ? previous?.value.data : undefined }),
  });

  const refetch = coalesce(async () => {
    const asked = request();
    if (asked === undefined) return;
    const next = await client.request(document, asked).then(
      (data) => ({ data }),
      (error: unknown) => ({ data: outcome().data, error: toApiError(error) }),
    );
    if (request() === asked) outcome.set(next);
  });

  effect((onCleanup) => {
    const asked = request();
    if (asked === undefined) return;
    onCleanup(untracked(() => socket.watch(watches(asked), () => void refetch())));
  });

  const data = computed(() => outcome().data);
  const error = computed(() => outcome().error);
  const loading = computed(() => request() !== undefined && data() === undefined && error() === undefined);
  return { data, error, loading, refetch };
}
