import { computed, effect, inject, Injectable, resource, signal, type WritableSignal } from '@angular/core';
import type { TypedDocument } from '@countersign/api';
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery } from 'graphql';
import { toApiError } from '../../data/api-error';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import type { LoadState } from '../../data/live-query';
import { formatDuration, plural } from '../../ui/format';
import { toRequest } from './request';

const EXAMPLE = `{
  sessions(first: 5) {
    nodes {
      shortId
      title
      status
    }
  }
}
`;

/** Four wrappers make `[[Type]!]!`, and keep the query well within the server's limit on depth. */
const INTROSPECTION = getIntrospectionQuery({ typeDepth: 4 }) as TypedDocument<IntrospectionQuery, object>;

interface ResultView {
  text: string;
  summary: string;
  failed: boolean;
}

@Injectable()
export class ExplorerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly introspection = resource({
    loader: async () => buildClientSchema(await this.client.request(INTROSPECTION, {})),
  });
  private readonly latest = signal<ResultView | undefined>(undefined);

  readonly query = keptInTab('query', EXAMPLE);
  readonly variables = keptInTab('variables', '');
  readonly result = this.latest.asReadonly();
  readonly schema = computed(() => (this.introspection.hasValue() ? this.introspection.value() : undefined));
  readonly state: LoadState = {
    loading: this.introspection.isLoading,
    error: computed(() => this.introspection.error() && toApiError(this.introspection.error())),
    refetch: () => Promise.resolve(void this.introspection.reload()),
  };

  readonly send = command(async (cursor: number) => {
    this.latest.set(undefined);
    const started = performance.now();
    const response = await this.client.send(toRequest(this.query(), this.variables(), cursor));
    const [errors, took] = [response.errors?.length ?? 0, formatDuration(performance.now() - started)];
    this.latest.set({
      text: JSON.stringify(response, null, 2),
      summary: errors > 0 ? `${plural(errors, 'error')} · ${took}` : `Answered in ${took}`,
      failed: errors > 0,
    });
  });
}

/** Outlives a reload but not the tab, because variables may hold secrets. */
function keptInTab(name: string, initial: string): WritableSignal<string> {
  const key = `countersign.explorer.${name}`;
  const text = signal(sessionStorage.getItem(key) ?? initial);
  effect(() => sessionStorage.setItem(key, text()));
  return text;
}
