import { CdkMenu, CdkMenuItem, CdkMenuTrigger } from '@angular/cdk/menu';
import { Component, inject, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Brain, Download, Import, Plus, SearchX } from 'lucide';
import { MeFacade } from '../../data/me.facade';
import { EmptyState } from '../../ui/empty-state';
import { ErrorMessage } from '../../ui/error-message';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { Pager } from '../../ui/pager';
import { Shortcuts } from '../../ui/shortcuts';
import { MemoryActionsFacade } from '../../widgets/memory/memory-actions.facade';
import { MemoryDialog } from '../../widgets/memory/memory-dialog';
import { MemoryList } from '../../widgets/memory/memory-list';
import { MemoryImportDialog } from './import-dialog';
import { MemoryFilters } from './memory-filters';
import { MemoryFacade } from './memory.facade';

const EXPORTS = [
  { value: 'JSON', label: 'As JSON' },
  { value: 'JSONL', label: 'As JSON Lines' },
  { value: 'MARKDOWN', label: 'As Markdown, with only the text' },
] as const;

@Component({
  selector: 'cs-memory-page',
  imports: [
    CdkMenu,
    CdkMenuItem,
    CdkMenuTrigger,
    EmptyState,
    ErrorMessage,
    Icon,
    LoadStatus,
    MemoryDialog,
    MemoryFilters,
    MemoryImportDialog,
    MemoryList,
    OnlyFor,
    Pager,
    RouterLink,
  ],
  providers: [MemoryActionsFacade, MemoryFacade],
  template: `
    <div class="page-header">
      <h1>Memory</h1>
      <div class="cluster">
        <button type="button" class="button" [cdkMenuTriggerFor]="formats">
          <cs-icon [icon]="icons.Download" />Export
        </button>
        <cs-only-for>
          <button type="button" class="button" (click)="importing.set(true)">
            <cs-icon [icon]="icons.Import" />Import
          </button>
          <button type="button" class="button primary" (click)="adding.set(true)">
            <cs-icon [icon]="icons.Plus" />Add memory
          </button>
        </cs-only-for>
      </div>
    </div>
    <div class="stack">
      <cs-memory-filters />
      <cs-error-message [error]="facade.export.error()" />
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
    <ng-template #formats>
      <div class="menu" cdkMenu>
        @for (format of exports; track format.value) {
          <button
            type="button"
            class="menu-item"
            cdkMenuItem
            (cdkMenuItemTriggered)="facade.export.run(format.value)"
          >
            {{ format.label }}
          </button>
        }
      </div>
    </ng-template>
    @if (importing()) {
      <cs-memory-import-dialog (closed)="importing.set(false)" />
    }
    @if (adding()) {
      <cs-memory-dialog [projectId]="facade.project()" (closed)="adding.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class MemoryPage {
  protected readonly facade = inject(MemoryFacade);
  protected readonly adding = signal(false);
  protected readonly importing = signal(false);
  protected readonly exports = EXPORTS;
  protected readonly icons = { Brain, Download, Import, Plus, SearchX };

  constructor() {
    const account = inject(MeFacade);
    const changes = [
      { label: 'Add a memory', icon: Plus, run: () => this.adding.set(true) },
      { label: 'Import memories', icon: Import, run: () => this.importing.set(true) },
    ];
    inject(Shortcuts).offer('Memory', () => [
      ...(account.lacks('APPROVER') ? [] : changes),
      { label: 'Export memories', icon: Download, run: () => this.facade.export.run('JSON') },
    ]);
  }
}
