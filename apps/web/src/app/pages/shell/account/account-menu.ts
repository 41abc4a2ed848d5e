import { Component, inject } from '@angular/core';
import { LogOut } from 'lucide';
import { toApiError } from '../../../data/api-error';
import { Drafts } from '../../../data/drafts';
import { MeFacade } from '../../../data/me.facade';
import { Icon } from '../../../ui/icon';
import { Shortcuts } from '../../../ui/shortcuts';
import { Toasts } from '../../../ui/toasts';
import { authRequest } from './auth-request';

/** Who is signed in. One person alone has no account, and sees nothing here. */
@Component({
  selector: 'cs-account-menu',
  imports: [Icon],
  template: `
    @if (account.me(); as me) {
      <span class="grow truncate small" [title]="me.name">
        <span class="visually-hidden">Signed in as </span><strong>{{ me.name }}</strong>
        <span class="muted"> · {{ me.roleLabel }}</span>
      </span>
      <button
        type="button"
        class="button quiet icon-only"
        aria-label="Sign out"
        title="Sign out"
        (click)="signOut()"
      >
        <cs-icon [icon]="icon" />
      </button>
    }
  `,
  host: { '[class.shown]': 'account.me()?.isTeam' },
  styles: `
    :host {
      display: none;
    }
    :host(.shown) {
      display: flex;
      align-items: center;
      min-width: 0;
      padding-left: 10px;
    }
  `,
})
export class AccountMenu {
  protected readonly account = inject(MeFacade);
  protected readonly icon = LogOut;
  private readonly drafts = inject(Drafts);
  private readonly toasts = inject(Toasts);

  constructor() {
    const signOut = { label: 'Sign out', icon: LogOut, run: () => this.signOut() };
    inject(Shortcuts).offer('Account', () => (this.account.me()?.isTeam ? [signOut] : []), { last: true });
  }

  protected async signOut(): Promise<void> {
    try {
      await authRequest('sign-out', {});
      this.drafts.clear();
      location.assign('/');
    } catch (error) {
      this.toasts.show(toApiError(error).message);
    }
  }
}
