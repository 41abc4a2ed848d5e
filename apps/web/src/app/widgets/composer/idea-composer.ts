import { Component, inject } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { ErrorMessage } from '../../ui/error-message';
import { ProjectPicker } from '../../ui/project-picker';
import { LagNotice } from '../target/lag-notice';
import { whereWorkStarts } from '../target/target.facade';
import { AttachmentPicker } from '../task/attachment-picker';
import { ComposerFacade } from './composer.facade';

@Component({
  selector: 'cs-idea-composer',
  imports: [AttachmentPicker, ErrorMessage, FormsModule, LagNotice, ProjectPicker],
  template: `
    <form #form class="stack" aria-label="New requirement" ngNativeValidate (ngSubmit)="submit()">
      <ng-content />
      <textarea
        #field
        class="input"
        name="source"
        aria-label="Idea or document"
        [placeholder]="
          facade.isFromIssue()
            ? 'Anything to add to the issue?'
            : 'Describe a rough idea, or paste a whole document. Ctrl+Enter has it drafted.'
        "
        [required]="!facade.isFromIssue()"
        [(ngModel)]="facade.text"
        (keydown.control.enter)="form.requestSubmit()"
        (keydown.meta.enter)="form.requestSubmit()"
      ></textarea>
      <cs-attachment-picker [field]="field" [(files)]="attachments" />
      <cs-project-picker [(projectId)]="facade.projectId" />
      <cs-lag-notice [lag]="start()?.lag" />
      <cs-error-message [error]="facade.addRequirement.error()" />
      <div class="cluster">
        <p class="lead muted small">It is drafted and reviewed, and planned in chunks once you approve it.</p>
        <button type="submit" class="button primary" [disabled]="facade.addRequirement.pending()">
          Draft requirement
        </button>
      </div>
    </form>
  `,
})
export class IdeaComposer {
  protected readonly facade = inject(ComposerFacade);
  protected readonly attachments = this.facade.attachments;
  protected readonly start = whereWorkStarts(this.facade.projectId, () => '');

  protected submit(): void {
    void this.facade.addRequirement.run({
      projectId: this.facade.projectId(),
      source: this.facade.text(),
      attachments: this.attachments(),
    });
  }
}
