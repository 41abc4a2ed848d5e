import { Component, input, signal } from '@angular/core';
import { Play } from 'lucide';
import { draft } from '../../data/drafts';
import { ErrorMessage } from '../../ui/error-message';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { ProofCard } from './proof-card';
import { ValidationRow } from './validation-row';
import { ValidationsFacade } from './validations.facade';

const EARLIER_PAGE = 20;

@Component({
  selector: 'cs-session-validations',
  imports: [ErrorMessage, Icon, LoadStatus, OnlyFor, ProofCard, ValidationRow],
  templateUrl: './session-validations.html',
  host: { class: 'stack' },
  styles: `
    form {
      display: flex;
      flex: 1 1 280px;
      gap: var(--space-2);
      max-width: 480px;
    }
    .toolbar {
      justify-content: space-between;
    }
    section {
      margin-bottom: var(--space-2);
    }
    .more {
      align-self: center;
    }
  `,
})
export class SessionValidations {
  readonly sessionId = input.required<string>();
  protected readonly facade = new ValidationsFacade(this.sessionId);
  protected readonly earlierShown = signal(EARLIER_PAGE);
  protected readonly command = draft(() => `command.${this.sessionId()}`, '');
  protected readonly playIcon = Play;

  protected showMore(): void {
    this.earlierShown.update((count) => count + EARLIER_PAGE);
  }

  protected async runCommand(event: Event): Promise<void> {
    event.preventDefault();
    if (await this.facade.run({ command: this.command() })) this.command.set('');
  }
}
