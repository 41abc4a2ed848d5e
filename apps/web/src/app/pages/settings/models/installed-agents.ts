import { Component, inject } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import { Sentence } from '../../../ui/sentence';
import { SettingsFacade } from '../settings.facade';
import { ModelsFacade } from './models.facade';

@Component({
  selector: 'section[csInstalledAgents]',
  imports: [ErrorMessage, Sentence],
  template: `
    <div class="card-header"><h2>Found on this machine</h2></div>
    <ul class="rows">
      @if (add.error(); as error) {
        <li><cs-error-message [error]="error" /></li>
      }
      @for (agent of offers(); track agent.name) {
        <li class="cluster">
          <div class="grow">
            <strong>{{ agent.title }}</strong>
            <p class="muted small">If it is not signed in yet: <cs-sentence [text]="agent.signIn" /></p>
          </div>
          <button type="button" class="button small" [disabled]="add.pending()" (click)="add.run(agent.name)">
            Add {{ agent.title }}
          </button>
        </li>
      }
    </ul>
  `,
  host: { class: 'card', 'aria-label': 'Found on this machine' },
})
export class InstalledAgents {
  protected readonly offers = inject(SettingsFacade).offers;
  protected readonly add = inject(ModelsFacade).addInstalled;
}
