import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { SearchX, Workflow } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { FilterSelect } from '../../ui/filter-select';
import { LinkList } from '../../ui/link-list';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { Composer } from '../../widgets/composer/composer';
import { RunsFacade } from './runs.facade';

@Component({
  selector: 'cs-runs-page',
  imports: [Composer, EmptyState, FilterSelect, LinkList, LoadStatus, OnlyFor, Pager, RouterLink],
  providers: [RunsFacade],
  template: `
    <div class="page-header"><h1>Runs</h1></div>
    <cs-only-for><cs-composer class="card card-body" /></cs-only-for>
    <div class="stack">
      <div class="filters" role="search">
        <input
          #search
          class="input"
          type="search"
          aria-label="Search runs"
          placeholder="Search runs"
          [value]="facade.search() ?? ''"
          (input)="facade.filterBy('search', search.value)"
        />
        <cs-filter-select
          label="Filter by status"
          all="Any status"
          [choices]="facade.statusChoices"
          [value]="facade.status()"
          (chosen)="facade.filterBy('status', $event)"
        />
      </div>
      <cs-load-status [state]="facade.state" />
      @if (facade.runs(); as runs) {
        @if (runs.length > 0) {
          <cs-link-list path="/runs" [rows]="runs" />
          <cs-pager [paging]="facade.paging()" />
        } @else if (facade.filtered()) {
          <cs-empty-state class="card" [icon]="icons.SearchX" heading="No run matches">
            Try other words, or <a routerLink="/runs">show all runs</a>.
          </cs-empty-state>
        } @else {
          <cs-empty-state
            class="card"
            [icon]="icons.Workflow"
            heading="No runs yet"
            command='countersign run "Fix the failing test"'
          >
            A run turns a goal into a plan, executes it and checks the result. Start one above, or in a
            terminal.
          </cs-empty-state>
        }
      }
    </div>
  `,
  host: { class: 'page' },
  styles: `
    .filters {
      display: grid;
      grid-template-columns: 1fr 150px;
      gap: var(--space-2);
    }
  `,
})
export class RunsPage {
  protected readonly facade = inject(RunsFacade);
  protected readonly icons = { SearchX, Workflow };
}
