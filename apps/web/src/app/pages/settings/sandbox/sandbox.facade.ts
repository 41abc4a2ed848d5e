import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { Toasts } from '../../../ui/toasts';
import { RevokeSandboxGrantDocument, SandboxSettingsDocument } from './sandbox.generated';

@Injectable()
export class SandboxFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly query = liveQuery(
    SandboxSettingsDocument,
    () => ({}),
    () => [{ kind: 'installation' }, { kind: 'question' }],
  );

  readonly state: LoadState = this.query;
  readonly view = computed(() => {
    const data = this.query.data();
    if (!data) return undefined;
    const grants = data.sandboxGrants.map(({ projectId, title, ...grant }) => {
      const project = data.projects.find(({ id }) => id === projectId)?.name;
      return { ...grant, sentence: `${project ? `The commands of ${project}` : 'Commands'} may ${title}` };
    });
    return {
      heading: data.sandbox.state === 'ON' ? 'Commands are contained' : 'Commands are not contained',
      message: data.sandbox.message,
      grants,
    };
  });

  readonly revoke = command(async (grantId: string) => {
    await this.client.request(RevokeSandboxGrantDocument, { input: { grantId } });
    await this.query.refetch();
    this.toasts.show('Revoked. An admin will be asked again.');
  });
}
