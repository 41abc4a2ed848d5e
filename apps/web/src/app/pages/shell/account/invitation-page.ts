import { Component, inject } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { PASSWORD_HINT } from '../../../widgets/account/new-password';
import { InvitationFacade } from './invitation.facade';

@Component({
  selector: 'cs-invitation-page',
  imports: [ErrorMessage, Field],
  providers: [InvitationFacade],
  template: `
    <main class="stack">
      @if (facade.invitation(); as invitation) {
        <form
          class="card stack"
          (submit)="$event.preventDefault(); facade.accept.run(password.value, again.value)"
        >
          <h1 class="cluster">
            <img src="logo.svg" alt="" width="22" height="22" />{{ invitation.heading }}
          </h1>
          <p class="muted">{{ invitation.text }}</p>
          <label csField="Name">
            <input class="input" name="name" readonly autocomplete="username" [value]="invitation.name" />
          </label>
          <label csField="New password" [hint]="hint">
            <input
              #password
              class="input"
              name="password"
              type="password"
              required
              autocomplete="new-password"
            />
          </label>
          <label csField="Repeat it">
            <input #again class="input" name="again" type="password" required autocomplete="new-password" />
          </label>
          <cs-error-message [error]="facade.accept.error()" />
          <button type="submit" class="button primary" [disabled]="facade.accept.pending()">
            Set the password and sign in
          </button>
        </form>
      } @else if (facade.load.error(); as error) {
        <h1>This link does not work</h1>
        <cs-error-message [error]="error" />
        <a href="/">Go to the sign-in page</a>
      }
    </main>
  `,
  styleUrl: './entrance.css',
})
export class InvitationPage {
  protected readonly facade = inject(InvitationFacade);
  protected readonly hint = PASSWORD_HINT;
}
