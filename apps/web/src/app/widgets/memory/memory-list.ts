import { Component, inject, input, signal } from '@angular/core';
import { Confirmations } from '../../ui/confirmations';
import { ErrorMessage } from '../../ui/error-message';
import { OnlyFor } from '../../ui/only-for';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import { MemoryActionsFacade } from './memory-actions.facade';
import { MemoryDialog } from './memory-dialog';
import type { MemoryView } from './memory-view';

@Component({
  selector: 'cs-memory-list',
  imports: [ErrorMessage, MemoryDialog, OnlyFor, RelativeTime, StatusBadge],
  templateUrl: './memory-list.html',
  providers: [MemoryActionsFacade],
  host: { class: 'stack' },
  styles: `
    li {
      display: flex;
      flex-wrap: wrap;
      align-items: flex-start;
      gap: var(--space-2) var(--space-4);
      padding-block: var(--space-3);
    }
    .memory {
      display: grid;
      flex: 1 1 320px;
      gap: 6px;
      min-width: 0;
    }
    .text {
      max-height: 12lh;
      overflow-y: auto;
      white-space: pre-wrap;
    }
  `,
})
export class MemoryList {
  readonly label = input.required<string>();
  readonly memories = input.required<MemoryView[]>();
  /** They were captured here, so forgetting one is an undo. */
  readonly captured = input(false);
  protected readonly actions = inject(MemoryActionsFacade);
  protected readonly editing = signal<MemoryView | undefined>(undefined);
  private readonly confirmations = inject(Confirmations);

  /** What no one has confirmed, or what was captured here and is as it was, goes without asking. */
  protected async forget(memory: MemoryView): Promise<void> {
    const isSlight = memory.unconfirmed || (this.captured() && !memory.correctedAt);
    const isAgreed =
      isSlight ||
      (await this.confirmations.ask({
        heading: 'Forget this memory?',
        subject: memory.text,
        consequence: 'Its text is erased, and no later prompt holds it. This cannot be undone.',
        confirmLabel: 'Forget',
      }));
    if (isAgreed) await this.actions.forget.run(memory);
  }
}
