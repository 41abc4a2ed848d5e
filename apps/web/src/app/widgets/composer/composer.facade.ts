import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { StartRunInput } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { ComposerChoicesDocument, StartRunDocument } from './composer.generated';

@Injectable()
export class ComposerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly query = liveQuery(
    ComposerChoicesDocument,
    () => ({}),
    () => [{ kind: 'project' }, { kind: 'settings' }],
  );

  readonly state: LoadState = this.query;
  readonly projects = computed(() => this.query.data()?.projects);
  readonly agents = computed(() => {
    const settings = this.query.data()?.settings;
    return settings && [...settings.models, ...settings.agents].map(({ name }) => name);
  });

  readonly start = command(async (input: StartRunInput) => {
    const { startRun } = await this.client.request(StartRunDocument, { input });
    await this.router.navigate(['/runs', startRun.id]);
  });
}
