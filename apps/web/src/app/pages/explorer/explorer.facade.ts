import { computed, inject, Injectable, resource, signal } from '@angular/core';
import type { TypedDocument } from '@countersign/api';
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery } from 'graphql';
import { toApiError } from '../../data/api-error';
import { command } from '../../data/command';
import { draft } from '../../data/drafts';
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

/** Outlives a look at another page. Signing in or out loads the app anew, and so ends it. */
@Injectable({ providedIn: 'root' })
class TypedVariables {
  readonly text = signal('');
}

@Injectable()
export class ExplorerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly introspection = resource({
    loader: async () => buildClientSchema(await this.client.request(INTROSPECTION, {})),
  });
  private readonly latest = signal<ResultView | undefined>(undefined);

  readonly query = draft(() => 'explorer', EXAMPLE);
  /** Stored nowhere, because they may hold secrets. */
  readonly variables = inject(TypedVariables).text;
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
