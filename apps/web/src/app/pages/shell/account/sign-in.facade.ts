import { Injectable, resource } from '@angular/core';
import { command } from '../../../data/command';
import { authRequest } from './auth-request';

@Injectable()
export class SignInFacade {
  /** In doubt it shows the form, whose error will say more. */
  readonly hasAccounts = resource({
    loader: () =>
      authRequest<{ hasAccounts: boolean }>('status').then(
        ({ hasAccounts }) => hasAccounts,
        () => true,
      ),
  }).value.asReadonly();

  /** A reload keeps the page that was asked for, and opens the socket with the new cookie. */
  readonly signIn = command(async (name: string, password: string) => {
    await authRequest('sign-in', { name, password });
    location.reload();
  });
}
