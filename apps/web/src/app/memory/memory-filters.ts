import { Component, inject } from '@angular/core';
import { MemoryFacade } from './memory.facade';

@Component({
  selector: 'cs-memory-filters',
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
    <select
      #project
      class="input"
      aria-label="Filter by project"
      (change)="facade.filterBy('project', project.value)"
    >
      <option value="" [selected]="!facade.project()">All projects</option>
      @for (choice of facade.projects(); track choice.id) {
        <option [value]="choice.id" [selected]="choice.id === facade.project()">{{ choice.name }}</option>
      }
    </select>
    <select #show class="input" aria-label="Show" (change)="facade.filterBy('show', show.value)">
      <option value="" [selected]="!facade.show()">All memories</option>
      @for (choice of facade.showChoices; track choice.value) {
        <option [value]="choice.value" [selected]="choice.value === facade.show()">{{ choice.label }}</option>
      }
    </select>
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
