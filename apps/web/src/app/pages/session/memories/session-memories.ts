import { Component, inject } from '@angular/core';
import { Brain } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { LoadStatus } from '../../../ui/load-status';
import { MemoryList } from '../../../widgets/memory/memory-list';
import { SessionMemoriesFacade } from './session-memories.facade';

@Component({
  selector: 'cs-session-memories',
  imports: [EmptyState, LoadStatus, MemoryList],
  providers: [SessionMemoriesFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    @if (facade.memories(); as memories) {
      @if (memories.captured.length > 0) {
        <h2>Captured in this session</h2>
        <cs-memory-list label="Captured in this session" [memories]="memories.captured" [captured]="true" />
      }
      @if (memories.given.length > 0) {
        <h2>Given to its prompts</h2>
        <cs-memory-list label="Given to its prompts" [memories]="memories.given" />
      } @else if (memories.captured.length === 0) {
        <cs-empty-state
          class="card"
          [icon]="icon"
          heading="No memories in this session"
          command='countersign memory add "Migrations must be reversible"'
        >
          Those that its agents are given appear here, and so does any that it captures from “Remember that…”.
        </cs-empty-state>
      }
    }
  `,
  host: { class: 'stack' },
})
export class SessionMemories {
  protected readonly facade = inject(SessionMemoriesFacade);
  protected readonly icon = Brain;
}
