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
import { FileDiff as FileDiffIcon } from 'lucide';
import { LineComment } from '../feedback/line-comment';
import { commentOnCurrentLine, stepLine } from '../feedback/line-keys';
import { DiffStat } from '../ui/diff-stat';
import { EmptyState } from '../ui/empty-state';
import { plural } from '../ui/format';
import { LoadStatus } from '../ui/load-status';
import { Notice } from '../ui/notice';
import { DiffFacade } from './diff.facade';
import { FileScroller } from './file-scroller';
import { FileTree } from './file-tree';
import { FileViewer } from './file-viewer';
import { FileDiff } from './file/file-diff';
import { estimateFileHeight } from './file/heights';
import { LazyBlock } from './lazy-block';
import type { FileView } from './model/file-view';

/** The same width as in the styles. */
const NARROW = '(width < 900px)';
const TYPING = 'input:not([type=checkbox]), textarea, select, dialog, [role=menu]';

@Component({
  selector: 'cs-session-diff',
  imports: [
    DiffStat,
    EmptyState,
    FileDiff,
    FileScroller,
    FileTree,
    FileViewer,
    LazyBlock,
    LineComment,
    LoadStatus,
    Notice,
  ],
  templateUrl: './session-diff.html',
  styleUrl: './session-diff.css',
  host: { class: 'stack', '(document:keydown)': 'onKey($event)' },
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
    // Only a new link or a new list moves the page. A live update changes neither.
    afterRenderEffect(() => {
      const [path, scroller] = [this.facade.linkedPath(), this.scroller()];
      if (path && scroller && untracked(scroller.currentPath) !== path) scroller.goTo(path);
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

  protected onKey(event: KeyboardEvent): void {
    const current = this.currentFile();
    const typing = event.target instanceof Element && event.target.closest(TYPING);
    if (!current || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'j') this.step(current, 1);
    if (event.key === 'k') this.step(current, -1);
    if (event.key === 'v') this.toggleViewed(current);
    if (event.key === 'n' || event.key === 'p') stepLine(event.key === 'n' ? 1 : -1);
    if (event.key === 'c') {
      // The letter would otherwise be typed into the comment.
      event.preventDefault();
      commentOnCurrentLine();
    }
  }

  private step(from: FileView, by: number): void {
    const files = this.facade.files();
    this.goTo((files[files.indexOf(from) + by] ?? from).path);
  }
}
