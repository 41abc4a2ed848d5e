import { CdkFixedSizeVirtualScroll, CdkVirtualForOf, CdkVirtualScrollViewport } from '@angular/cdk/scrolling';
import {
  afterRenderEffect,
  Component,
  computed,
  input,
  output,
  signal,
  untracked,
  viewChild,
} from '@angular/core';
import { Check, ChevronDown, ChevronRight, TriangleAlert } from 'lucide';
import { Icon } from '../../ui/icon';
import { showInvisible } from '../../ui/invisible';
import type { Status } from '../../ui/status';
import { StatusIcon } from '../../ui/status-icon';
import { LINE_STATUS, type TriedLinesView } from '../evidence/line-evidence-view';
import { FILE_STATUS } from './file/file-status';
import { toTreeRows, type TreeRow } from './model/file-tree';
import type { FileView } from './model/file-view';
import type { ReviewMemory } from './review-memory';

const ROW_HEIGHT = 28;
const FLAGGED: Status = { label: 'Flagged', tone: 'warning', icon: TriangleAlert };
const VIEWED: Status = { label: 'Viewed', tone: 'success', icon: Check };

@Component({
  selector: 'cs-file-tree',
  imports: [CdkFixedSizeVirtualScroll, CdkVirtualForOf, CdkVirtualScrollViewport, Icon, StatusIcon],
  templateUrl: './file-tree.html',
  styleUrl: './file-tree.css',
  host: { '[style.--row-height.px]': 'rowHeight', '[style.--rows]': 'rows().length' },
})
export class FileTree {
  readonly files = input.required<readonly FileView[]>();
  readonly currentPath = input.required<string | undefined>();
  readonly memory = input.required<ReviewMemory>();
  readonly triedByPath = input<ReadonlyMap<string, readonly TriedLinesView[]>>();
  readonly chosen = output<string>();

  private readonly viewport = viewChild.required(CdkVirtualScrollViewport);
  private readonly closed = signal<ReadonlySet<string>>(new Set());
  protected readonly rows = computed(() => toTreeRows(this.files(), this.closed()));
  protected readonly visible = showInvisible;
  protected readonly rowHeight = ROW_HEIGHT;
  protected readonly icons = { open: ChevronDown, closed: ChevronRight };
  protected readonly byPath = (_: number, row: TreeRow<FileView>): string => row.path;

  constructor() {
    afterRenderEffect(() => {
      this.rows();
      this.viewport().checkViewportSize();
    });
    afterRenderEffect(() => this.bringIntoView(this.currentPath()));
  }

  protected statusOf(file: FileView): Status {
    return FILE_STATUS[file.status];
  }

  protected marksOf(file: FileView): Status[] {
    return [
      ...(file.flags.length > 0 ? [FLAGGED] : []),
      ...(this.triedByPath()
        ?.get(file.path)
        ?.some(({ isUnnoticed }) => isUnnoticed)
        ? [LINE_STATUS.UNNOTICED]
        : []),
      ...(this.memory().isViewed(file.version) ? [VIEWED] : []),
    ];
  }

  protected toggleFolder(path: string): void {
    const closed = new Set(this.closed());
    if (!closed.delete(path)) closed.add(path);
    this.closed.set(closed);
  }

  private bringIntoView(path: string | undefined): void {
    const top = untracked(this.rows).findIndex((row) => row.path === path) * ROW_HEIGHT;
    const viewport = this.viewport();
    const below = top - viewport.measureScrollOffset();
    const height = viewport.getViewportSize();
    if (top >= 0 && (below < 0 || below > height - ROW_HEIGHT)) viewport.scrollToOffset(top - height / 2);
  }
}
