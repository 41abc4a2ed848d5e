import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { ShieldCheck } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { RelativeTime } from '../../../ui/relative-time';
import { OnlyFor } from '../../../ui/only-for';
import { SandboxFacade } from './sandbox.facade';

@Component({
  selector: 'cs-sandbox-settings',
  imports: [EmptyState, ErrorMessage, LoadStatus, OnlyFor, RelativeTime, RouterLink],
  providers: [SandboxFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    <cs-error-message [error]="facade.revoke.error()" />
    @if (facade.view(); as view) {
      <section class="card" aria-label="Sandbox">
        <div class="card-header">
          <h2>{{ view.heading }}</h2>
        </div>
        <p class="card-body user-text">{{ view.message }}</p>
      </section>
      @if (view.grants.length > 0) {
        <section class="card" aria-label="Granted">
          <div class="card-header"><h2>Granted</h2></div>
          <ul class="rows">
            @for (grant of view.grants; track grant.id) {
              <li class="cluster">
                <div class="grow">
                  <p>
                    <strong class="user-text">{{ grant.sentence }}</strong>
                  </p>
                  <p class="muted small">
                    Allowed by {{ grant.grantedBy }} <cs-relative-time [time]="grant.createdAt" />
                  </p>
                </div>
                <cs-only-for least="ADMIN">
                  <button
                    type="button"
                    class="button small danger"
                    [attr.aria-label]="'Revoke: ' + grant.sentence"
                    [disabled]="facade.revoke.pending()"
                    (click)="facade.revoke.run(grant.id)"
                  >
                    Revoke
                  </button>
                </cs-only-for>
              </li>
            }
          </ul>
        </section>
      } @else {
        <cs-empty-state class="card" [icon]="icon" heading="Nothing is granted">
          When a project's rules ask for one of the server's variables or for a folder outside the project, an
          admin is asked in the inbox. The answer is kept here.
        </cs-empty-state>
      }
      <p class="muted small">
        Paths and hosts for every project are under <code>sandbox</code> in
        <a routerLink="/settings/file">config.yml</a>.
      </p>
    }
  `,
  host: { class: 'stack' },
})
export class SandboxSettings {
  protected readonly facade = inject(SandboxFacade);
  protected readonly icon = ShieldCheck;
}
