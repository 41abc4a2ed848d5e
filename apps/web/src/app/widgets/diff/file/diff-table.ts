import { afterRenderEffect, Component, computed, inject, input, output, signal } from '@angular/core';
import { Icon } from '../../../ui/icon';
import { Notice } from '../../../ui/notice';
import type { TriedLinesView } from '../../evidence/line-evidence-view';
import { belongsOn, type CommentedLine, type CommentView } from '../../feedback/comment-view';
import { LineComment } from '../../feedback/line-comment';
import { FileScroller } from '../file-scroller';
import type { DiffLine } from '../model/diff-lines';
import type { DiffLayout, DiffRow } from '../model/diff-rows';
import type { FlagView } from '../model/file-view';
import { type Segment, toSegments } from '../model/segments';
import { FlagNote } from './flag-note';
import type { Highlights } from './highlight';
import { GapControls, type RevealRequest } from './gap-controls';

interface Cell {
  kind: DiffLine['kind'] | 'empty';
  numbers: (CommentedLine | null)[];
  segments: Segment[];
  noNewline: boolean;
}

/** A block of a file's rows. Whatever is attached to a line goes in a row of its own below it. */
@Component({
  selector: 'cs-diff-table',
  imports: [FlagNote, GapControls, Icon, LineComment, Notice],
  templateUrl: './diff-table.html',
  styleUrl: './diff-table.css',
})
export class DiffTable {
  readonly rows = input.required<readonly DiffRow[]>();
  readonly layout = input.required<DiffLayout>();
  readonly highlights = input.required<Highlights>();
  readonly flags = input.required<readonly FlagView[]>();
  readonly linkedLine = input<number>();
  readonly editorLink = input.required<(line?: number) => string | undefined>();
  readonly tried = input.required<readonly TriedLinesView[]>();
  readonly comments = input.required<readonly CommentView[]>();
  readonly takesComments = input.required<boolean>();
  readonly commentRequested = output<CommentedLine>();
  readonly revealed = output<RevealRequest>();

  protected readonly columnCount = computed(
    () => (this.layout() === 'split' ? 4 : 3) + (this.tried().length > 0 ? 1 : 0),
  );
  protected readonly flagsByLine = computed(() =>
    Map.groupBy(
      this.flags().filter(({ line }) => line !== null),
      ({ line }) => line,
    ),
  );
  protected readonly drawn = computed(() =>
    this.rows().map((row) =>
      row.kind === 'gap'
        ? row
        : {
            kind: row.kind,
            cells: row.cells.map((line, side) => this.toCell(line, side)),
            line: row.cells.at(-1)?.newNumber ?? null,
          },
    ),
  );

  /** Apart from `drawn`, so that a new comment does not draw the lines again. */
  protected readonly commentsByRow = computed(() =>
    this.rows().map((row) =>
      row.kind === 'gap'
        ? []
        : this.comments().filter((comment) => row.cells.some((line) => line && belongsOn(comment, line))),
    ),
  );

  protected readonly triedByRow = computed(() =>
    this.drawn().map((row) => {
      const line = row.kind === 'gap' ? null : row.line;
      return line === null
        ? undefined
        : this.tried().find(({ startLine, endLine }) => startLine <= line && line <= endLine);
    }),
  );
  /** The lines whose explanation was opened, or for unnoticed ones, closed. */
  private readonly toggled = signal<ReadonlySet<number>>(new Set());

  constructor() {
    const scroller = inject(FileScroller);
    afterRenderEffect(() => {
      if (this.linkedLine()) scroller.align();
    });
  }

  protected isExplained({ isUnnoticed, endLine }: TriedLinesView, line: number | null): boolean {
    return line !== null && this.toggled().has(line) !== (isUnnoticed && line === endLine);
  }

  protected toggle(line: number | null): void {
    const toggled = new Set(this.toggled());
    if (line !== null && !toggled.delete(line)) toggled.add(line);
    this.toggled.set(toggled);
  }

  private toCell(line: DiffLine | null, side: number): Cell {
    if (!line) return { kind: 'empty', numbers: [null], segments: [], noNewline: false };
    const numbered = (of: CommentedLine['side'], number: number | null): CommentedLine | null =>
      number === null ? null : { side: of, line: number, lineText: line.text };
    const numbers = [numbered('OLD', line.oldNumber), numbered('NEW', line.newNumber)];
    return {
      kind: line.kind,
      numbers: this.layout() === 'split' ? numbers.slice(side, side + 1) : numbers,
      segments: toSegments(line, this.highlights().get(line)),
      noNewline: line.noNewline ?? false,
    };
  }
}
