import { computed, inject, Injectable, signal } from '@angular/core';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { MeFacade } from '../../data/me.facade';
import { Confirmations } from '../../ui/confirmations';
import { Toasts } from '../../ui/toasts';
import {
  ApiTokensDocument,
  ChangePasswordDocument,
  CreateApiTokenDocument,
  RevokeApiTokenDocument,
} from './accounts.generated';
import { confirmed } from './new-password';

@Injectable()
export class OwnAccountFacade {
  private readonly client = inject(GraphqlClient);
  private readonly confirmations = inject(Confirmations);
  private readonly toasts = inject(Toasts);
  readonly me = inject(MeFacade).me;
  private readonly query = liveQuery(
    ApiTokensDocument,
    () => this.me() && { all: this.me()?.role === 'ADMIN' },
    () => [{ kind: 'person' }],
  );
  private readonly created = signal<{ secret: string; token: { id: string } } | undefined>(undefined);

  readonly state: LoadState = this.query;
  readonly tokens = computed(() =>
    this.query.data()?.apiTokens.map((token) => ({ ...token, expiry: expiryOf(token.expiresAt) })),
  );
  readonly exportLine = computed(() => {
    const secret = this.created()?.secret;
    return secret && `export COUNTERSIGN_URL=${location.origin} COUNTERSIGN_TOKEN=${secret}`;
  });

  readonly revoke = command(
    async ({ id: tokenId, name, owner }: { id: string; name: string; owner: string }) => {
      const isAgreed = await this.confirmations.ask({
        heading: 'Revoke this token?',
        subject: `${name}, of ${owner}`,
        consequence: 'Whatever uses it stops working at once. This cannot be undone.',
        confirmLabel: 'Revoke',
      });
      if (!isAgreed) return;
      await this.client.request(RevokeApiTokenDocument, { input: { tokenId } });
      if (this.created()?.token.id === tokenId) this.created.set(undefined);
      this.toasts.show('Revoked the token.');
    },
  );

  async createToken(name: string, days: number | null): Promise<void> {
    const { createApiToken } = await this.client.request(CreateApiTokenDocument, { input: { name, days } });
    this.created.set(createApiToken);
  }

  async changePassword(currentPassword: string, password: string, again: string): Promise<void> {
    const input = { currentPassword, newPassword: confirmed(password, again) };
    await this.client.request(ChangePasswordDocument, { input });
    this.toasts.show('Changed your password, and signed out your other browsers.');
  }
}

function expiryOf(expiresAt: string | null): string {
  if (expiresAt === null) return 'Works until revoked';
  const date = new Date(expiresAt);
  return `${date.getTime() > Date.now() ? 'Expires' : 'Expired'} on ${date.toLocaleDateString()}`;
}
