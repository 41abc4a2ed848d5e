import { computed, effect, inject, linkedSignal, type Signal, signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { ActivatedRoute, Router } from '@angular/router';
import { liveQuery, type LoadState } from '../../data/live-query';
import { MeFacade } from '../../data/me.facade';
import { Editors } from '../../ui/editors';
import { matchesWords } from '../../ui/matches-words';
import { LineEvidenceFacade } from '../evidence/line-evidence.facade';
import { CommentDrafts } from '../feedback/comment-drafts';
import { type CommentedLine, toCommentView } from '../feedback/comment-view';
import { type Comparison, DiffContents } from './diff-contents';
import { DiffFilesDocument, type DiffFilesQuery } from './diff.generated';
import { inTreeOrder } from './model/file-tree';
import { type FileView, toFileView } from './model/file-view';
import { ReviewMemory } from './review-memory';
import { SeenDiffs } from './seen-diffs';

type Parameter = 'from' | 'to' | 'file' | 'line' | 'show';
type Checkpoints = NonNullable<DiffFilesQuery['session']>['checkpoints'];

interface CheckpointView {
  id: string;
  label: string;
}

/**
 * The files that differ between the two checkpoints named in the URL, or else those that are new since the last
 * review. Create it in an injection context.
 */
export class DiffFacade {
  private readonly router = inject(Router);
  private readonly drafts = inject(CommentDrafts);
  private readonly account = inject(MeFacade);
  private readonly editors = inject(Editors);
  private readonly parameters = toSignal(inject(ActivatedRoute).queryParamMap, { requireSync: true });

  readonly from = this.parameter('from');
  readonly to = this.parameter('to');
  readonly linkedPath = this.parameter('file');
  private readonly line = this.parameter('line');
  readonly linkedLine = computed(() => Number(this.line()) || undefined);
  private readonly show = this.parameter('show');
  readonly filter = signal('');
  readonly memory = new ReviewMemory(computed(() => this.sessionId()));

  private readonly query = liveQuery(
    DiffFilesDocument,
    () => ({ sessionId: this.sessionId(), from: this.from(), to: this.to() }),
    ({ sessionId }) => [{ kind: 'session', id: sessionId }],
  );
  private readonly session = computed(() => this.query.data()?.session);
  private readonly sinceReview = computed(() => {
    const [since, path] = [this.session()?.sinceReview, this.linkedPath()];
    if (!since || this.comparesCheckpoints() || this.show() !== null || this.conflicts().length > 0)
      return undefined;
    // A link may name a file that was reviewed and has not changed since.
    return path === null || since.diff.files.some((file) => file.path === path) ? since : undefined;
  });
  private readonly diff = computed(() => (this.sinceReview() ?? this.session())?.diff);
  private readonly comparison = computed((): Comparison => {
    const { fromTree = '', toTree = '' } = this.diff() ?? {};
    const since = this.sinceReview();
    const from = since?.checkpointId ?? this.from();
    const to = this.to() ?? this.checkpointWith(toTree);
    return { sessionId: this.sessionId(), from, to, withoutMerges: since !== undefined, fromTree, toTree };
  });

  readonly state: LoadState = this.query;
  readonly contents = new DiffContents(this.comparison);
  readonly comparesCheckpoints = computed(() => this.from() !== null || this.to() !== null);

  readonly shownFrom = computed(() => this.comparison().from);
  readonly showsSinceReview = computed(() => this.sinceReview() !== undefined);
  readonly hasSinceReview = computed(
    () => Boolean(this.session()?.sinceReview) && this.conflicts().length === 0,
  );
  readonly showsUnseen = computed(() => this.show() === 'unseen');
  readonly takesComments = computed(
    () => this.session()?.status === 'OPEN' && !this.account.lacks('APPROVER'),
  );
  readonly conflicts = computed(() => this.session()?.conflicts ?? []);
  readonly targetBranch = computed(() => this.session()?.targetBranch ?? '');
  /** Line numbers of flags, and of the workspace's files, count in the latest tree alone. */
  readonly atLatest = computed(() => this.diff()?.toTree === this.session()?.checkpoints.at(-1)?.tree);

  /** Kept while another comparison loads, so that the pickers keep their options and the focus. */
  readonly checkpoints = linkedSignal<Checkpoints | undefined, CheckpointView[]>({
    source: () => this.session()?.checkpoints,
    computation: (checkpoints, previous) =>
      checkpoints?.map(({ id, number, description }) => ({ id, label: `${number}. ${description}` })) ??
      previous?.value ??
      [],
  }).asReadonly();

  readonly lines = new LineEvidenceFacade(computed(() => this.sessionId()));
  readonly triedByPath = computed(() => (this.atLatest() ? this.lines.byPath() : undefined));

  /** What each file that is stored in another form is stored through. */
  readonly converters = computed(
    () => new Map(this.diff()?.convertedFiles.map(({ path, by }) => [path, by])),
  );

  readonly allFiles = computed(() => {
    const [session, diff] = [this.session(), this.diff()];
    if (!session || !diff) return [];
    const flags = Map.groupBy(this.atLatest() ? session.flags : [], (flag) => flag.path);
    return inTreeOrder(diff.files).map((file) => toFileView(file, flags.get(file.path) ?? []));
  });
  readonly files = computed(() => this.allFiles().filter(({ path }) => matchesWords(path, this.filter())));
  readonly totals = computed(() => {
    const diff = this.diff();
    if (!diff) return undefined;
    const viewed = this.allFiles().filter(({ version }) => this.memory.isViewed(version)).length;
    return { files: diff.files.length, additions: diff.additions, deletions: diff.deletions, viewed };
  });

  /** By the path of the listed file that has them, and under undefined when none does. */
  readonly comments = computed(() => {
    const saved = this.diff()?.comments.map(toCommentView) ?? [];
    return Map.groupBy(
      [...saved, ...this.drafts.unsaved(this.sessionId())],
      ({ path }) => this.files().find((file) => file.path === path || file.oldPath === path)?.path,
    );
  });

  constructor(private readonly sessionId: Signal<string>) {
    const seen = inject(SeenDiffs);
    effect(() => {
      if (!this.diff()) return;
      const { from, withoutMerges, ...shown } = this.comparison();
      seen.note(shown.sessionId, { ...shown, isWhole: from === null || withoutMerges });
    });
  }

  /** Undefined when the workspace is gone, or holds other content than is shown. */
  readonly editorLink = (path: string, line?: number): string | undefined => {
    const root = this.session()?.workspaceRoot;
    return root && this.atLatest() ? this.editors.link(`${root}/${path}`, line) : undefined;
  };

  /** The checkpoint at which to open a file: for a deleted one, the side that still has it. */
  checkpointFor(file: FileView): string | null {
    const { from, to, fromTree } = this.comparison();
    return file.status === 'DELETED' ? (from ?? this.checkpointWith(fromTree) ?? to) : to;
  }

  /** An empty id stands for the default: the base, or the latest checkpoint. */
  compare(from: string | null, to: string | null): void {
    const show = !from && !to && this.hasSinceReview() ? 'all' : null;
    this.navigate({ from: from || null, to: to || null, file: null, line: null, show }, false);
  }

  showSinceReview(): void {
    this.navigate({ from: null, to: null, file: null, line: null, show: null }, false);
  }

  beginComment({ path }: FileView, line: CommentedLine): void {
    const { sessionId, from, to, withoutMerges } = this.comparison();
    this.drafts.begin({ sessionId, from, to, withoutMerges }, { ...line, path });
  }

  linkTo(path: string): void {
    const show = this.show() ?? (this.hasSinceReview() && !this.showsSinceReview() ? 'all' : null);
    this.navigate({ file: path, line: null, show }, true);
  }

  /** Goes to the first run of unnoticed lines, and from one of them to the next. */
  showNextUnnoticed(): void {
    const runs = this.lines.unnoticed();
    const index = runs.findIndex(
      ({ path, startLine }) => path === this.linkedPath() && startLine === this.linkedLine(),
    );
    const next = runs[(index + 1) % runs.length];
    if (!next) return;
    this.filter.set('');
    this.navigate({ from: null, to: null, file: next.path, line: String(next.startLine) }, true);
  }

  private navigate(queryParams: Partial<Record<Parameter, string | null>>, replaceUrl: boolean): void {
    void this.router.navigate([], {
      queryParams,
      queryParamsHandling: 'merge',
      replaceUrl,
      scroll: 'manual',
    });
  }

  private parameter(name: Parameter): Signal<string | null> {
    return computed(() => this.parameters().get(name));
  }

  private checkpointWith(tree: string): string | null {
    return this.session()?.checkpoints.findLast((checkpoint) => checkpoint.tree === tree)?.id ?? null;
  }
}
