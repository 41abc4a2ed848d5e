import { Component, inject } from '@angular/core';
import { FilterSelect } from '../../ui/filter-select';
import { SessionsFacade } from './sessions.facade';

@Component({
  selector: 'cs-session-filters',
  imports: [FilterSelect],
  template: `
    <input
      #search
      class="input"
      type="search"
      aria-label="Search sessions"
      placeholder="Search sessions"
      [value]="facade.search() ?? ''"
      (input)="facade.filterBy('search', search.value)"
    />
    <cs-filter-select
      label="Filter by project"
      all="All projects"
      [choices]="facade.projectChoices() ?? []"
      [value]="facade.project()"
      (chosen)="facade.filterBy('project', $event)"
    />
    <cs-filter-select
      label="Filter by status"
      all="Any status"
      [choices]="facade.statusChoices"
      [value]="facade.status()"
      (chosen)="facade.filterBy('status', $event)"
    />
  `,
  host: { role: 'search' },
  styles: `
    :host {
      display: grid;
      grid-template-columns: 1fr 180px 150px;
      gap: var(--space-2);
    }
    @media (width < 600px) {
      :host {
        grid-template-columns: 1fr 1fr;
      }
      input {
        grid-column: 1 / -1;
      }
    }
  `,
})
export class SessionFilters {
  protected readonly facade = inject(SessionsFacade);
}
