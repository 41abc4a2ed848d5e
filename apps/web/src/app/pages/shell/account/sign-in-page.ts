import { Component, inject } from '@angular/core';
import { KeyRound } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { SignInFacade } from './sign-in.facade';

@Component({
  selector: 'cs-sign-in-page',
  imports: [EmptyState, ErrorMessage, Field],
  providers: [SignInFacade],
  template: `
    <main class="stack">
      @if (facade.hasAccounts()) {
        <form
          class="card stack"
          (submit)="$event.preventDefault(); facade.signIn.run(name.value, password.value)"
        >
          <h1 class="cluster"><img src="logo.svg" alt="" width="22" height="22" />Sign in to Countersign</h1>
          <label csField="Name">
            <input
              #name
              class="input"
              name="name"
              required
              autocomplete="username"
              autocapitalize="none"
              spellcheck="false"
            />
          </label>
          <label csField="Password">
            <input
              #password
              class="input"
              name="password"
              type="password"
              required
              autocomplete="current-password"
            />
          </label>
          <cs-error-message [error]="facade.signIn.error()" />
          <button type="submit" class="button primary" [disabled]="facade.signIn.pending()">Sign in</button>
        </form>
        <p class="muted small">
          Without a password, ask an admin for a link. The operator signs in with
          <code>countersign open</code>.
        </p>
      } @else if (facade.hasAccounts() === false) {
        <h1 class="visually-hidden">Countersign</h1>
        <cs-empty-state [icon]="icon" heading="You are signed out" command="countersign open">
          Run this where Countersign is running. It opens a link that signs this browser in.
        </cs-empty-state>
      }
    </main>
  `,
  styleUrl: './entrance.css',
})
export class SignInPage {
  protected readonly facade = inject(SignInFacade);
  protected readonly icon = KeyRound;
}
