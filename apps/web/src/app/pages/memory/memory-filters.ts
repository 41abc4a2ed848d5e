import { Component, inject } from '@angular/core';
import { FilterSelect } from '../../ui/filter-select';
import { MemoryFacade } from './memory.facade';

@Component({
  selector: 'cs-memory-filters',
  imports: [FilterSelect],
  template: `
    <input
      #search
      class="input"
      type="search"
      aria-label="Search memories"
      placeholder="Search, or ask a question"
      [value]="facade.search() ?? ''"
      (input)="facade.filterBy('search', search.value)"
    />
    <cs-filter-select
      label="Filter by project"
      all="All projects"
      [choices]="facade.projectChoices()"
      [value]="facade.project()"
      (chosen)="facade.filterBy('project', $event)"
    />
    <cs-filter-select
      label="Show"
      all="All memories"
      [choices]="facade.showChoices"
      [value]="facade.show()"
      (chosen)="facade.filterBy('show', $event)"
    />
  `,
  host: { role: 'search' },
  styles: `
    :host {
      display: grid;
      grid-template-columns: 1fr 180px 170px;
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
export class MemoryFilters {
  protected readonly facade = inject(MemoryFacade);
}
