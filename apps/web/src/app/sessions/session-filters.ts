import { Component, inject } from '@angular/core';
import { SessionsFacade } from './sessions.facade';

@Component({
  selector: 'cs-session-filters',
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
    <select
      #project
      class="input"
      aria-label="Filter by project"
      (change)="facade.filterBy('project', project.value)"
    >
      <option value="" [selected]="!facade.project()">All projects</option>
      @for (choice of facade.projectChoices(); track choice.value) {
        <option [value]="choice.value" [selected]="choice.value === facade.project()">
          {{ choice.label }}
        </option>
      }
    </select>
    <select
      #status
      class="input"
      aria-label="Filter by status"
      (change)="facade.filterBy('status', status.value)"
    >
      <option value="" [selected]="!facade.status()">Any status</option>
      @for (choice of facade.statusChoices; track choice.value) {
        <option [value]="choice.value" [selected]="choice.value === facade.status()">
          {{ choice.label }}
        </option>
      }
    </select>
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
