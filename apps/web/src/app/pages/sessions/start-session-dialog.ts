import { Component, inject, linkedSignal, output, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import { Field } from '../../ui/field';
import { FormDialog } from '../../ui/form-dialog';
import { Notice } from '../../ui/notice';
import { TargetField } from '../../widgets/target/target-field';
import { SessionsFacade } from './sessions.facade';

@Component({
  selector: 'cs-start-session-dialog',
  imports: [Field, FormDialog, FormsModule, Notice, RouterLink, TargetField],
  template: `
    <cs-form-dialog
      heading="Start a session"
      submitLabel="Start session"
      [action]="start"
      (closed)="closed.emit()"
    >
      <label csField="Prompt" hint="What should change. Its first line names the session.">
        <textarea class="input" required [(ngModel)]="prompt"></textarea>
      </label>
      @if (facade.projectChoices()?.length === 0) {
        <cs-notice tone="warning"
          >A session needs a project. <a routerLink="/projects">Add one first</a>.</cs-notice
        >
      }
      <label csField="Project">
        <select class="input" required [(ngModel)]="projectId">
          @for (choice of facade.projectChoices(); track choice.value) {
            <option [value]="choice.value">{{ choice.label }}</option>
          }
        </select>
      </label>
      <cs-target-field [projectId]="projectId()" [(branch)]="targetBranch" />
      <label
        csField="Change type (optional)"
        hint="Such as fix or docs. A profile can add checks for a type."
      >
        <input class="input" [(ngModel)]="changeType" />
      </label>
      <label csField="Description (optional)">
        <textarea class="input" [(ngModel)]="description"></textarea>
      </label>
    </cs-form-dialog>
  `,
})
export class StartSessionDialog {
  readonly closed = output();
  protected readonly facade = inject(SessionsFacade);
  protected readonly prompt = signal('');
  protected readonly changeType = signal('');
  protected readonly description = signal('');
  protected readonly targetBranch = signal('');
  protected readonly projectId = linkedSignal<string | undefined, string | undefined>({
    source: () => this.facade.project() ?? this.facade.projectChoices()?.[0]?.value,
    computation: (suggested, previous) => previous?.value ?? suggested,
  });

  protected readonly start = (): Promise<void> =>
    this.facade.start({
      projectId: this.projectId() ?? '',
      targetBranch: this.targetBranch() || null,
      prompt: this.prompt(),
      changeType: this.changeType().trim() || null,
      description: this.description().trim() || null,
    });
}
