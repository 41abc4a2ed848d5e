import { computed, inject, Injectable } from '@angular/core';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { Toasts } from '../../../ui/toasts';
import { RevokePermissionDocument, StoredPermissionsDocument } from './tools.generated';

@Injectable()
export class PermissionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly query = liveQuery(
    StoredPermissionsDocument,
    () => ({}),
    () => [{ kind: 'project' }, { kind: 'question' }],
  );

  readonly state: LoadState = this.query;
  readonly permissions = computed(() => {
    const data = this.query.data();
    return data?.storedPermissions.map(({ projectId, command, paths, ...permission }) => {
      const exactly = command ?? paths.join(', ');
      return {
        ...permission,
        project: data.projects.find(({ id }) => id === projectId)?.name,
        // A title is shortened, and may not tell all that is allowed.
        exactly: permission.title.includes(exactly) ? undefined : exactly,
      };
    });
  });

  readonly revoke = command(async (permissionId: string) => {
    await this.client.request(RevokePermissionDocument, { input: { permissionId } });
    await this.query.refetch();
    this.toasts.show('Revoked. You will be asked again.');
  });
}
