import { Component, computed, input, linkedSignal, output, signal } from '@angular/core';
import { ChevronDown, ChevronRight, FileSearch, SquareCode } from 'lucide';
import { DiffStat } from '../../../ui/diff-stat';
import { ErrorMessage } from '../../../ui/error-message';
import { plural } from '../../../ui/format';
import { Icon } from '../../../ui/icon';
import { inBlocks } from '../../../ui/in-blocks';
import { showInvisible } from '../../../ui/invisible';
import { LazyBlock } from '../../../ui/lazy-block';
import { Notice } from '../../../ui/notice';
import { StatusIcon } from '../../../ui/status-icon';
import type { TriedLinesView } from '../../evidence/line-evidence-view';
import { belongsOn, type CommentedLine, type CommentView } from '../../feedback/comment-view';
import { LineComment } from '../../feedback/line-comment';
import type { DiffContents } from '../diff-contents';
import { type DiffLayout, toRows } from '../model/diff-rows';
import type { FileView } from '../model/file-view';
import { DiffTable } from './diff-table';
import { FileDiffFacade } from './file-diff.facade';
import { FILE_STATUS } from './file-status';
import { FlagNote } from './flag-note';
import { estimateBodyHeight, ROW_HEIGHT, ROWS_PER_BLOCK } from './heights';
import { OnlyFor } from '../../../ui/only-for';
import { ImagePair } from './image-pair';
import { ReadableDiff } from './readable-diff';

@Component({
  selector: 'cs-file-diff',
  imports: [
    DiffStat,
    DiffTable,
    ErrorMessage,
    FlagNote,
    Icon,
    ImagePair,
    OnlyFor,
    LazyBlock,
    LineComment,
    Notice,
    ReadableDiff,
    StatusIcon,
  ],
  templateUrl: './file-diff.html',
  styleUrl: './file-diff.css',
  host: {
    class: 'card',
    role: 'group',
    '[attr.aria-label]': 'file().path',
    '[attr.data-selecting]': 'selectingSide()',
    '(pointerdown)': 'noteSide($event)',
  },
})
export class FileDiff {
  readonly file = input.required<FileView>();
  readonly layout = input.required<DiffLayout>();
  readonly viewed = input.required<boolean>();
  readonly contents = input.required<DiffContents>();
  readonly editorLink = input.required<(path: string, line?: number) => string | undefined>();
  readonly linkedLine = input<number>();
  readonly tried = input<readonly TriedLinesView[]>();
  readonly converter = input<string>();
  readonly comments = input<readonly CommentView[]>();
  readonly takesComments = input.required<boolean>();
  readonly commentRequested = output<CommentedLine>();
  readonly viewedToggled = output();
  readonly collapsed = output();
  readonly wholeFileRequested = output();

  protected readonly expanded = linkedSignal<{ viewed: boolean; line: number | undefined }, boolean>({
    source: () => ({ viewed: this.viewed(), line: this.linkedLine() }),
    // A link to one of its lines opens a file that was viewed.
    computation: ({ viewed, line }, previous) =>
      !viewed || (line !== undefined && line !== previous?.source.line),
  });
  protected readonly selectingSide = signal<string | null>(null);
  /** A file that grows large while it is being read stays open. */
  protected readonly heldBack = linkedSignal<boolean, boolean>({
    source: () => this.file().large && this.linkedLine() === undefined,
    computation: (large, previous) => large && (previous?.value ?? true),
  });
  protected readonly facade = new FileDiffFacade(
    this.file,
    computed(() => this.expanded() && !this.heldBack()),
    this.contents,
  );

  /** An added or a deleted file has one side, and half of a split would be empty. */
  protected readonly shownLayout = computed(() =>
    ['ADDED', 'DELETED'].includes(this.file().status) ? 'unified' : this.layout(),
  );
  protected readonly blocks = computed(() => {
    const items = this.facade.items();
    return items && inBlocks(toRows(items, this.shownLayout()), ROWS_PER_BLOCK);
  });
  /** Flags whose line is not on screen go above the lines. */
  protected readonly fileFlags = computed(() => {
    const items = this.expanded() ? (this.facade.items() ?? []) : [];
    return this.file().flags.filter(
      ({ line }) => line === null || !items.some((item) => item.kind !== 'gap' && item.newNumber === line),
    );
  });
  /** So do comments. */
  protected readonly fileComments = computed(() => {
    const items = this.expanded() ? (this.facade.items() ?? []) : [];
    return this.comments()?.filter(
      (comment) => !items.some((item) => item.kind !== 'gap' && belongsOn(comment, item)),
    );
  });
  protected readonly linkedBlock = computed(() => {
    const line = this.linkedLine();
    return this.blocks()?.find((rows) =>
      rows.some((row) => row.kind !== 'gap' && row.cells.at(-1)?.newNumber === line),
    );
  });
  /** Opens on the linked line, or else on the first that was added. */
  protected readonly editorHref = computed(() => {
    const added = this.facade.items()?.find((item) => item.kind === 'added');
    const line = this.linkedLine() ?? (added?.kind === 'added' ? added.newNumber : null) ?? undefined;
    return this.file().status === 'DELETED' ? undefined : this.linkAt()(line);
  });
  protected readonly linkAt = computed(() => (line?: number) => this.editorLink()(this.file().path, line));
  protected readonly images = computed(() => this.contents().images(this.file()));
  /** The lines of an image in Git LFS are only those of its pointer. */
  protected readonly isPicture = computed(
    () => this.images().length > 0 && (Boolean(this.file().withoutLines) || this.converter() === 'lfs'),
  );
  protected readonly pathParts = computed(() => showInvisible(this.file().path).split(/(?<=\/)/));
  protected readonly status = computed(() => FILE_STATUS[this.file().status]);
  protected readonly size = computed(() =>
    plural(this.file().additions + this.file().deletions, 'changed line'),
  );
  protected readonly placeholderHeight = computed(() => estimateBodyHeight(this.file()));
  protected readonly chevron = computed(() => (this.expanded() ? ChevronDown : ChevronRight));
  protected readonly openIcon = FileSearch;
  protected readonly editorIcon = SquareCode;
  protected readonly rowHeight = ROW_HEIGHT;

  protected noteSide({ target }: PointerEvent): void {
    const cell = target instanceof Element ? target.closest('[data-side]') : null;
    this.selectingSide.set(cell?.getAttribute('data-side') ?? null);
  }

  protected toggle(): void {
    this.expanded.update((expanded) => !expanded);
    if (!this.expanded()) this.collapsed.emit();
  }
}
