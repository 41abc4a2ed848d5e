import { Component, inject, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Brain, Plus, SearchX } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { Pager } from '../../ui/pager';
import { MemoryActionsFacade } from '../../widgets/memory/memory-actions.facade';
import { MemoryDialog } from '../../widgets/memory/memory-dialog';
import { MemoryList } from '../../widgets/memory/memory-list';
import { MemoryFilters } from './memory-filters';
import { MemoryFacade } from './memory.facade';

@Component({
  selector: 'cs-memory-page',
  imports: [EmptyState, Icon, LoadStatus, MemoryDialog, MemoryFilters, MemoryList, Pager, RouterLink],
  providers: [MemoryActionsFacade, MemoryFacade],
  template: `
    <div class="page-header">
      <h1>Memory</h1>
      <button type="button" class="button primary" (click)="adding.set(true)">
        <cs-icon [icon]="icons.Plus" />Add memory
      </button>
    </div>
    <div class="stack">
      <cs-memory-filters />
      <cs-load-status [state]="facade.state()" />
      @if (facade.memories(); as memories) {
        @if (memories.length > 0) {
          <cs-memory-list label="Memories" [memories]="memories" />
          <cs-pager [paging]="facade.paging()" />
        } @else if (facade.filtered()) {
          <cs-empty-state class="card" [icon]="icons.SearchX" heading="No memory matches">
            Try other words, or <a routerLink="/memory">show all memories</a>.
          </cs-empty-state>
        } @else {
          <cs-empty-state
            class="card"
            [icon]="icons.Brain"
            heading="Nothing is remembered yet"
            command='countersign memory add "Migrations must be reversible"'
          >
            A memory is a fact that agents are given when it bears on their work. Add one, or write “Remember
            that…” in a prompt.
          </cs-empty-state>
        }
      }
    </div>
    @if (adding()) {
      <cs-memory-dialog [projectId]="facade.project()" (closed)="adding.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class MemoryPage {
  protected readonly facade = inject(MemoryFacade);
  protected readonly adding = signal(false);
  protected readonly icons = { Brain, Plus, SearchX };
}
