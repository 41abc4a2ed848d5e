import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { KeyRound } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { OnlyFor } from '../../../ui/only-for';
import { RelativeTime } from '../../../ui/relative-time';
import { PermissionsFacade } from './permissions.facade';

@Component({
  selector: 'cs-permission-settings',
  imports: [EmptyState, ErrorMessage, LoadStatus, OnlyFor, RelativeTime, RouterLink],
  providers: [PermissionsFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    <cs-error-message [error]="facade.revoke.error()" />
    @if (facade.permissions(); as permissions) {
      @if (permissions.length > 0) {
        <section class="card" aria-label="Always allowed">
          <div class="card-header"><h2>Always allowed</h2></div>
          <ul class="rows">
            @for (permission of permissions; track permission.id) {
              <li class="cluster">
                <div class="grow">
                  <p>
                    <strong class="user-text">{{ permission.title }}</strong>
                  </p>
                  @if (permission.exactly) {
                    <code class="user-text">{{ permission.exactly }}</code>
                  }
                  <p class="muted small">
                    {{ permission.project }} · Allowed by {{ permission.grantedBy }}
                    <cs-relative-time [time]="permission.createdAt" />
                  </p>
                </div>
                <cs-only-for>
                  <button
                    type="button"
                    class="button small danger"
                    [attr.aria-label]="'Revoke: ' + permission.title"
                    [disabled]="facade.revoke.pending()"
                    (click)="facade.revoke.run(permission.id)"
                  >
                    Revoke
                  </button>
                </cs-only-for>
              </li>
            }
          </ul>
        </section>
      } @else {
        <cs-empty-state class="card" [icon]="icon" heading="Nothing is allowed for good">
          When an agent asks for permission and you answer “Always for this project”, that answer is kept
          here, where you can revoke it.
        </cs-empty-state>
      }
      <p class="muted small">
        Rules under <code>permissions</code> in <a routerLink="/settings/file">config.yml</a> and in a
        project's countersign.yml also apply. A deny rule always wins.
      </p>
    }
  `,
  host: { class: 'stack' },
})
export class PermissionSettings {
  protected readonly facade = inject(PermissionsFacade);
  protected readonly icon = KeyRound;
}
