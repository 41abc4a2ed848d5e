import { Component, inject, input } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import type { AgentView, RoleView } from './model-view';
import { ModelsFacade } from './models.facade';

@Component({
  selector: 'section[csRoleList]',
  imports: [ErrorMessage],
  template: `
    <div class="card-header"><h2>Roles</h2></div>
    <ul class="rows">
      @if (setRole.error(); as error) {
        <li><cs-error-message [error]="error" /></li>
      }
      @for (role of roles(); track role.name) {
        <li class="cluster">
          <p class="name">
            <strong>{{ role.label }}</strong><br /><span class="muted small">{{ role.purpose }}</span>
          </p>
          <select #choice class="input" [attr.aria-label]="role.label" (change)="choose(role, choice)">
            <option value="" [selected]="!role.agent">
              {{
                role.agent ? 'Automatic' : (role.hasLists ? 'By its lists: ' : 'Automatic: ') + role.outcome
              }}
            </option>
            @for (agent of agents(); track agent.name) {
              <option [value]="agent.name" [selected]="agent.name === role.agent">
                {{ role.hasLists ? 'Put first: ' : '' }}{{ agent.name }}
              </option>
            }
          </select>
        </li>
      }
    </ul>
  `,
  host: { class: 'card', 'aria-label': 'Roles' },
  styles: `
    li {
      padding-block: var(--space-2);
    }
    .name {
      flex: 999 1 260px;
    }
    select {
      flex: 1 1 240px;
      width: 240px;
    }
  `,
})
export class RoleList {
  readonly roles = input.required<readonly RoleView[]>();
  readonly agents = input.required<readonly AgentView[]>();
  protected readonly setRole = inject(ModelsFacade).setRole;

  protected async choose(role: RoleView, select: HTMLSelectElement): Promise<void> {
    const isSaved = await this.setRole.run(role.name, select.value || null);
    // A role with lists keeps them, and the choice goes first in them.
    if (!isSaved || role.hasLists) select.value = role.agent ?? '';
  }
}
