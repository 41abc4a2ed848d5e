import { computed, inject, Injectable } from '@angular/core';
import type { McpSourceStatus, McpTransport } from '@countersign/api';
import { CircleCheck, CircleDashed, CircleX } from 'lucide';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { plural } from '../../../ui/format';
import type { Status } from '../../../ui/status';
import { McpSourcesDocument } from './tools.generated';

const HEALTH: Record<McpSourceStatus, Status> = {
  IDLE: { label: 'Starts when needed', tone: 'neutral', icon: CircleDashed },
  READY: { label: 'Connected', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
};

const TRANSPORTS: Record<McpTransport, string> = {
  STDIO: 'A program on this machine',
  HTTP: 'Reached over HTTP',
  IN_PROCESS: 'Part of Countersign',
};

@Injectable()
export class McpFacade {
  private readonly client = inject(GraphqlClient);
  private readonly query = liveQuery(
    McpSourcesDocument,
    () => ({ probe: false }),
    () => [{ kind: 'settings' }],
  );

  readonly state: LoadState = this.query;
  readonly servers = computed(() =>
    this.query.data()?.mcpSources.map((source) => ({
      ...source,
      status: HEALTH[source.status],
      transport: TRANSPORTS[source.transport],
      toolCount: plural(source.tools.length, 'tool'),
    })),
  );

  /** Starts programs, so it waits to be asked. */
  readonly probe = command(async () => {
    await this.client.request(McpSourcesDocument, { probe: true });
    await this.query.refetch();
  });
}
