import { Component, inject } from '@angular/core';
import { Lightbulb } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { LinkList } from '../../ui/link-list';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { Composer } from '../../widgets/composer/composer';
import { RequirementsFacade } from './requirements.facade';

@Component({
  selector: 'cs-requirements-page',
  imports: [Composer, EmptyState, LinkList, LoadStatus, OnlyFor, Pager],
  providers: [RequirementsFacade],
  template: `
    <div class="page-header"><h1>Requirements</h1></div>
    <cs-only-for><cs-composer class="card card-body" from="idea" /></cs-only-for>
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
})
export class RequirementsPage {
  protected readonly facade = inject(RequirementsFacade);
  protected readonly icon = Lightbulb;
}
