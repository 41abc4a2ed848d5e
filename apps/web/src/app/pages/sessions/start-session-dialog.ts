import { Component, inject, linkedSignal, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import { Dialog } from '../../ui/dialog';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { Notice } from '../../ui/notice';
import { OnlyFor } from '../../ui/only-for';
import { SessionsFacade } from './sessions.facade';

@Component({
  selector: 'cs-start-session-dialog',
  imports: [Dialog, ErrorMessage, Field, FormsModule, Notice, OnlyFor, RouterLink],
  template: `
    <cs-dialog #dialog heading="Start a session" (closed)="facade.start.clearError(); closed.emit()">
      <form class="stack" ngNativeValidate (ngSubmit)="submit()">
        <label csField="Prompt" hint="What should change. Its first line names the session.">
          <textarea class="input" name="prompt" required [(ngModel)]="prompt"></textarea>
        </label>
        @if (facade.projectChoices()?.length === 0) {
          <cs-notice tone="warning"
            >A session needs a project. <a routerLink="/projects">Add one first</a>.</cs-notice
          >
        }
        <label csField="Project">
          <select class="input" name="project" required [(ngModel)]="projectId">
            @for (choice of facade.projectChoices(); track choice.value) {
              <option [value]="choice.value">{{ choice.label }}</option>
            }
          </select>
        </label>
        <label
          csField="Change type (optional)"
          hint="Such as fix or docs. A profile can add checks for a type."
        >
          <input class="input" name="changeType" [(ngModel)]="changeType" />
        </label>
        <label csField="Description (optional)">
          <textarea class="input" name="description" [(ngModel)]="description"></textarea>
        </label>
        <cs-error-message [error]="facade.start.error()" />
        <div class="form-actions">
          <button type="button" class="button" (click)="dialog.close()">Cancel</button>
          <cs-only-for>
            <button type="submit" class="button primary" [disabled]="facade.start.pending()">
              Start session
            </button>
          </cs-only-for>
        </div>
      </form>
    </cs-dialog>
  `,
})
export class StartSessionDialog {
  readonly closed = output();
  protected readonly facade = inject(SessionsFacade);
  protected readonly prompt = signal('');
  protected readonly changeType = signal('');
  protected readonly description = signal('');
  protected readonly projectId = linkedSignal<string | undefined, string | undefined>({
    source: () => this.facade.project() ?? this.facade.projectChoices()?.[0]?.value,
    computation: (suggested, previous) => previous?.value ?? suggested,
  });

  protected submit(): void {
    void this.facade.start.run({
      projectId: this.projectId() ?? '',
      prompt: this.prompt(),
      changeType: this.changeType().trim() || null,
      description: this.description().trim() || null,
    });
  }
}
