import { BreakpointObserver } from '@angular/cdk/layout';
import {
  afterRenderEffect,
  Component,
  computed,
  inject,
  input,
  signal,
  untracked,
  viewChild,
} from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import {
  ArrowDown,
  ArrowUp,
  ChevronDown,
  ChevronUp,
  Columns2,
  Eye,
  EyeOff,
  FileDiff as FileDiffIcon,
  MessageSquare,
  SquareCode,
} from 'lucide';
import { DiffStat } from '../../ui/diff-stat';
import { EmptyState } from '../../ui/empty-state';
import { plural } from '../../ui/format';
import { LazyBlock } from '../../ui/lazy-block';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { type Shortcut, Shortcuts } from '../../ui/shortcuts';
import { LineTally } from '../evidence/line-tally';
import { LineComment } from '../feedback/line-comment';
import { commentOnCurrentLine, currentPlace, stepLine } from '../feedback/line-keys';
import { ConflictCard } from './conflicts/conflict-card';
import { DiffFacade } from './diff.facade';
import { FileScroller } from './file-scroller';
import { FileTree } from './file-tree';
import { FileViewer } from './file-viewer';
import { FileDiff } from './file/file-diff';
import { estimateFileHeight } from './file/heights';
import type { FileView } from './model/file-view';

/** The same width as in the styles. */
const NARROW = '(width < 900px)';

@Component({
  selector: 'cs-session-diff',
  imports: [
    ConflictCard,
    DiffStat,
    EmptyState,
    FileDiff,
    FileScroller,
    FileTree,
    FileViewer,
    LazyBlock,
    LineComment,
    LineTally,
    LoadStatus,
    Notice,
  ],
  templateUrl: './session-diff.html',
  styleUrl: './session-diff.css',
  host: { class: 'stack' },
})
export class SessionDiff {
  readonly sessionId = input.required<string>();

  protected readonly facade = new DiffFacade(this.sessionId);
  private readonly scroller = viewChild(FileScroller);
  private readonly narrow = toSignal(inject(BreakpointObserver).observe(NARROW), { requireSync: true });

  protected readonly layout = computed(() =>
    this.narrow().matches ? 'unified' : this.facade.memory.layout(),
  );
  protected readonly openedFile = signal<FileView | undefined>(undefined);
  protected readonly currentFile = computed(() => {
    const files = this.facade.files();
    return files.find(({ path }) => path === this.scroller()?.currentPath()) ?? files.at(0);
  });
  protected readonly emptyIcon = FileDiffIcon;
  protected readonly plural = plural;

  constructor() {
    inject(Shortcuts).offer('Diff', () => this.shortcuts());
    // Only a new link or a new list moves the page. A live update changes neither.
    afterRenderEffect(() => {
      const [path, line, scroller] = [this.facade.linkedPath(), this.facade.linkedLine(), this.scroller()];
      if (path && scroller && (line || untracked(scroller.currentPath) !== path)) scroller.goTo(path);
    });
  }

  protected heightOf(file: FileView): number {
    return estimateFileHeight(file, this.facade.memory.isViewed(file.version));
  }

  protected goTo(path: string): void {
    this.scroller()?.goTo(path);
    this.facade.linkTo(path);
  }

  protected toggleViewed(file: FileView): void {
    this.facade.memory.toggleViewed(file.version);
    this.scroller()?.returnToTopOf(file.path);
  }

  private shortcuts(): Shortcut[] {
    const file = this.currentFile();
    if (!file) return [];
    const onLines = [
      { label: 'Comment on a line', icon: MessageSquare, keys: 'c', run: commentOnCurrentLine },
      { label: 'Next line', icon: ChevronDown, keys: 'n', run: () => stepLine(1) },
      { label: 'Previous line', icon: ChevronUp, keys: 'p', run: () => stepLine(-1) },
    ];
    return [
      { label: 'Next file', icon: ArrowDown, keys: 'j', run: () => this.step(file, 1) },
      { label: 'Previous file', icon: ArrowUp, keys: 'k', run: () => this.step(file, -1) },
      { label: 'Mark the file as viewed', icon: Eye, keys: 'v', run: () => this.toggleViewed(file) },
      ...(this.facade.lines.unnoticed().length > 0
        ? [
            {
              label: 'Next unnoticed lines',
              icon: EyeOff,
              keys: 'u',
              run: () => this.facade.showNextUnnoticed(),
            },
          ]
        : []),
      ...(this.facade.takesComments() ? onLines : []),
      ...(this.facade.editorLink(file.path)
        ? [{ label: 'Open the line in your editor', icon: SquareCode, keys: 'e', run: () => this.edit(file) }]
        : []),
      {
        label: this.facade.memory.layout() === 'split' ? 'Unified layout' : 'Split layout',
        icon: Columns2,
        run: () =>
          this.facade.memory.setLayout(this.facade.memory.layout() === 'split' ? 'unified' : 'split'),
      },
    ];
  }

  private edit(file: FileView): void {
    const place = currentPlace();
    const link = this.facade.editorLink(place?.path ?? file.path, place?.line);
    if (link) location.assign(link);
  }

  private step(from: FileView, by: number): void {
    const files = this.facade.files();
    this.goTo((files[files.indexOf(from) + by] ?? from).path);
  }
}
