import { Component, inject, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Lightbulb } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { ErrorMessage } from '../../ui/error-message';
import { LinkList } from '../../ui/link-list';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { ProjectPicker } from '../../ui/project-picker';
import { RequirementsFacade } from './requirements.facade';

@Component({
  selector: 'cs-requirements-page',
  imports: [EmptyState, ErrorMessage, FormsModule, LinkList, LoadStatus, OnlyFor, Pager, ProjectPicker],
  providers: [RequirementsFacade],
  template: `
    <div class="page-header"><h1>Requirements</h1></div>
    <div class="card card-body">
      <form
        #form
        class="stack"
        aria-label="New requirement"
        ngNativeValidate
        (ngSubmit)="facade.add.run({ projectId: projectId(), source: source() })"
      >
        <textarea
          class="input"
          name="source"
          aria-label="Idea or document"
          placeholder="Describe a rough idea, or paste a whole document. Ctrl+Enter has it drafted."
          required
          [(ngModel)]="source"
          (keydown.control.enter)="form.requestSubmit()"
          (keydown.meta.enter)="form.requestSubmit()"
        ></textarea>
        <cs-error-message [error]="facade.add.error()" />
        <div class="cluster">
          <cs-project-picker [(projectId)]="projectId" />
          <cs-only-for>
            <button type="submit" class="button primary" [disabled]="facade.add.pending()">
              Draft requirement
            </button>
          </cs-only-for>
        </div>
      </form>
    </div>
    <cs-load-status [state]="facade.state" />
    @if (facade.requirements(); as requirements) {
      @if (requirements.length > 0) {
        <cs-link-list path="/requirements" [rows]="requirements" />
        <cs-pager [paging]="facade.paging()" />
      } @else {
        <cs-empty-state
          class="card"
          [icon]="icon"
          heading="No requirements yet"
          command='countersign requirement add "Let customers export their orders"'
        >
          Intake turns your idea into a draft, and a review finds what is missing. Once you approve it, it is
          planned as a work package.
        </cs-empty-state>
      }
    }
  `,
  host: { class: 'page' },
  styles: `
    .cluster {
      align-items: flex-end;
      justify-content: space-between;
    }
    cs-project-picker {
      min-width: 160px;
    }
  `,
})
export class RequirementsPage {
  protected readonly facade = inject(RequirementsFacade);
  protected readonly source = signal('');
  protected readonly projectId = signal('');
  protected readonly icon = Lightbulb;
}
