import { Component, computed, input, linkedSignal } from '@angular/core';
import { command } from '../../../data/command';
import { ErrorMessage } from '../../../ui/error-message';
import { inBlocks } from '../../../ui/in-blocks';
import { LazyBlock } from '../../../ui/lazy-block';
import type { DiffContents, FileHunks } from '../diff-contents';
import { toDiffItems } from '../model/diff-lines';
import { type DiffLayout, toRows } from '../model/diff-rows';
import type { FileView } from '../model/file-view';
import { DiffTable } from './diff-table';
import { ROW_HEIGHT, ROWS_PER_BLOCK } from './heights';
import type { Highlights } from './highlight';

/** On request, the text of a file that is stored encrypted or as a pointer. A comment would store it, so it takes none. */
@Component({
  selector: 'cs-readable-diff',
  imports: [DiffTable, ErrorMessage, LazyBlock],
  template: `
    <div class="cluster small muted">
      <span class="lead">It is stored through {{ converter() }}.</span>
      @if (hunks()) {
        <button type="button" class="button small" (click)="hunks.set(undefined)">Hide its text</button>
      } @else {
        <button type="button" class="button small" [disabled]="show.pending()" (click)="show.run()">
          Show its text
        </button>
      }
    </div>
    <cs-error-message [error]="show.error()" />
    @for (rows of blocks(); track $index) {
      <cs-lazy-block [estimatedHeight]="rows.length * rowHeight">
        <ng-template>
          <cs-diff-table
            [rows]="rows"
            [layout]="layout()"
            [highlights]="noHighlights"
            [flags]="[]"
            [tried]="[]"
            [comments]="[]"
            [takesComments]="false"
            [editorLink]="noLink"
          />
        </ng-template>
      </cs-lazy-block>
    }
    @if (hunks()?.truncated) {
      <p class="cluster small muted">It is too large to show in full, and ends here.</p>
    }
  `,
  styles: `
    :host {
      display: block;
      border-bottom: 1px solid var(--border);
    }
    .cluster {
      padding: var(--space-2) var(--space-3);
    }
  `,
})
export class ReadableDiff {
  readonly file = input.required<FileView>();
  readonly converter = input.required<string>();
  readonly layout = input.required<DiffLayout>();
  readonly contents = input.required<DiffContents>();

  protected readonly hunks = linkedSignal<string, FileHunks | undefined>({
    source: computed(() => this.file().blobPair),
    computation: () => undefined,
  });
  protected readonly show = command(async () =>
    this.hunks.set(await this.contents().readable(this.file().path)),
  );
  // The hunks hold the whole file, so no gap follows them.
  protected readonly blocks = computed(() =>
    inBlocks(toRows(toDiffItems(this.hunks()?.hunks ?? [], true), this.layout()), ROWS_PER_BLOCK),
  );
  protected readonly rowHeight = ROW_HEIGHT;
  protected readonly noHighlights: Highlights = new Map();
  protected readonly noLink = (): undefined => undefined;
}
