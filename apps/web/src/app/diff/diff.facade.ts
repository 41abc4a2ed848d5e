import { computed, inject, linkedSignal, type Signal, signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { ActivatedRoute, Router } from '@angular/router';
import { liveQuery, type LoadState } from '../data/live-query';
import { type Comparison, DiffContents } from './diff-contents';
import { DiffFilesDocument, type DiffFilesQuery } from './diff.generated';
import { inTreeOrder, matchesFilter } from './model/file-tree';
import { type FileView, toFileView } from './model/file-view';
import { ReviewMemory } from './review-memory';

type Parameter = 'from' | 'to' | 'file';
type Checkpoints = NonNullable<DiffFilesQuery['session']>['checkpoints'];

interface CheckpointView {
  id: string;
  label: string;
}

/** The files that differ between the two checkpoints named in the URL. Create it in an injection context. */
export class DiffFacade {
  private readonly router = inject(Router);
  private readonly parameters = toSignal(inject(ActivatedRoute).queryParamMap, { requireSync: true });

  readonly from = this.parameter('from');
  readonly to = this.parameter('to');
  readonly linkedPath = this.parameter('file');
  readonly filter = signal('');
  readonly memory = new ReviewMemory(computed(() => this.sessionId()));

  private readonly query = liveQuery(
    DiffFilesDocument,
    () => ({ sessionId: this.sessionId(), from: this.from(), to: this.to() }),
    ({ sessionId }) => [{ kind: 'session', id: sessionId }],
  );
  private readonly session = computed(() => this.query.data()?.session);
  private readonly comparison = computed((): Comparison => {
    const { fromTree = '', toTree = '' } = this.session()?.diff ?? {};
    const to = this.to() ?? this.checkpointWith(toTree);
    return { sessionId: this.sessionId(), from: this.from(), to, fromTree, toTree };
  });

  readonly state: LoadState = this.query;
  readonly contents = new DiffContents(this.comparison);
  readonly comparesCheckpoints = computed(() => this.from() !== null || this.to() !== null);

  /** Kept while another comparison loads, so that the pickers keep their options and the focus. */
  readonly checkpoints = linkedSignal<Checkpoints | undefined, CheckpointView[]>({
    source: () => this.session()?.checkpoints,
    computation: (checkpoints, previous) =>
      checkpoints?.map(({ id, number, description }) => ({ id, label: `${number}. ${description}` })) ??
      previous?.value ??
      [],
  }).asReadonly();

  readonly allFiles = computed(() => {
    const session = this.session();
    if (!session) return [];
    // A flag's line number counts in the latest tree alone.
    const atLatest = session.diff.toTree === session.checkpoints.at(-1)?.tree;
    const flags = Map.groupBy(atLatest ? session.flags : [], (flag) => flag.path);
    return inTreeOrder(session.diff.files).map((file) => toFileView(file, flags.get(file.path) ?? []));
  });
  readonly files = computed(() => this.allFiles().filter(({ path }) => matchesFilter(path, this.filter())));
  readonly totals = computed(() => {
    const diff = this.session()?.diff;
    if (!diff) return undefined;
    const viewed = this.allFiles().filter(({ version }) => this.memory.isViewed(version)).length;
    return { files: diff.files.length, additions: diff.additions, deletions: diff.deletions, viewed };
  });

  constructor(private readonly sessionId: Signal<string>) {}

  /** The checkpoint at which to open a file: for a deleted one, the side that still has it. */
  checkpointFor(file: FileView): string | null {
    const { from, to, fromTree } = this.comparison();
    return file.status === 'DELETED' ? (from ?? this.checkpointWith(fromTree) ?? to) : to;
  }

  /** An empty id stands for the default: the base, or the latest checkpoint. */
  compare(from: string | null, to: string | null): void {
    this.navigate({ from: from || null, to: to || null, file: null }, false);
  }

  linkTo(path: string): void {
    this.navigate({ file: path }, true);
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
