import { Component, inject, input, signal } from '@angular/core';
import { Dialog } from '../../ui/dialog';
import { ErrorMessage } from '../../ui/error-message';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import { MemoryActionsFacade } from './memory-actions.facade';
import { MemoryDialog } from './memory-dialog';
import type { MemoryView } from './memory-view';

@Component({
  selector: 'cs-memory-list',
  imports: [Dialog, ErrorMessage, MemoryDialog, RelativeTime, StatusBadge],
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
  /** They were captured here, so forgetting one is an undo, which needs no confirmation. */
  readonly captured = input(false);
  protected readonly actions = inject(MemoryActionsFacade);
  protected readonly editing = signal<MemoryView | undefined>(undefined);
  protected readonly forgetting = signal<MemoryView | undefined>(undefined);

  protected async forget({ id }: MemoryView, dialog: Dialog): Promise<void> {
    if (await this.actions.forget.run(id)) dialog.close();
  }
}
