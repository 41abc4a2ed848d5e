import { Component, computed, input, linkedSignal } from '@angular/core';
import { command } from '../../../data/command';
import { ErrorMessage } from '../../../ui/error-message';
import { inBlocks } from '../../../ui/in-blocks';
import { LazyBlock } from '../../../ui/lazy-block';
import { OnlyFor } from '../../../ui/only-for';
import type { DiffContents, FileHunks } from '../diff-contents';
import { toDiffItems } from '../model/diff-lines';
import { type DiffLayout, toRows } from '../model/diff-rows';
import type { FileView } from '../model/file-view';
import { DiffTable } from './diff-table';
import { ROW_HEIGHT } from './heights';
import type { Highlights } from './highlight';

const ROWS_PER_BLOCK = 80;

/** A file that git encrypts or converts. Its plain text is fetched only when a person asks for it. */
@Component({
  selector: 'cs-readable-diff',
  imports: [DiffTable, ErrorMessage, LazyBlock, OnlyFor],
  template: `
    <p class="cluster muted small">
      <span class="grow">{{ caption() }}</span>
      <cs-only-for to="show it readable">
        @if (fetched() === undefined) {
          <button type="button" class="button small" [disabled]="show.pending()" (click)="show.run()">
            Show readable
          </button>
        } @else {
          <button type="button" class="button small" (click)="fetched.set(undefined)">Show as stored</button>
        }
      </cs-only-for>
    </p>
    @if (show.error(); as error) {
      <cs-error-message [error]="error" />
    }
    @for (rows of blocks(); track $index) {
      <cs-lazy-block [estimatedHeight]="rows.length * rowHeight">
        <ng-template>
          <cs-diff-table
            [rows]="rows"
            [layout]="layout()"
            [highlights]="noHighlights"
            [flags]="[]"
            [editorLink]="editorLink()"
            [comments]="[]"
            [takesComments]="false"
          />
        </ng-template>
      </cs-lazy-block>
    }
  `,
  styles: `
    p {
      padding: var(--space-2) var(--space-3);
    }
  `,
})
export class ReadableDiff {
  readonly file = input.required<FileView>();
  readonly layout = input.required<DiffLayout>();
  readonly contents = input.required<DiffContents>();
  readonly editorLink = input.required<(line?: number) => string | undefined>();

  private readonly version = computed(() => this.file().blobPair);
  /** Forgotten when the file changes. */
  protected readonly fetched = linkedSignal<string, FileHunks | null | undefined>({
    source: this.version,
    computation: () => undefined,
  });
  readonly isShown = computed(() => Boolean(this.fetched()));

  protected readonly show = command(async () => {
    const version = this.version();
    const hunks = await this.contents().readable(this.file());
    if (version === this.version()) this.fetched.set(hunks);
  });
  protected readonly caption = computed(() => {
    const [by, fetched] = [this.file().convertedBy ?? '', this.fetched()];
    if (fetched === undefined) return `Git reads this file through ${by}. This is what it stores.`;
    if (fetched === null) return `It is binary, even through ${by}.`;
    if (fetched.truncated) return `Read through ${by}. It is too large to show in full.`;
    return fetched.hunks.length === 0
      ? `Read through ${by}, nothing differs.`
      : `Read through ${by}, for you alone.`;
  });
  protected readonly blocks = computed(() => {
    const lines = toDiffItems(this.fetched()?.hunks ?? [], true).filter((item) => item.kind !== 'gap');
    return inBlocks(toRows(lines, this.layout()), ROWS_PER_BLOCK);
  });
  protected readonly noHighlights: Highlights = new Map();
  protected readonly rowHeight = ROW_HEIGHT;
}
