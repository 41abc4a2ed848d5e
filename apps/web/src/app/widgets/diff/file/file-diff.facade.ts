import { computed, linkedSignal, resource, type Signal, untracked } from '@angular/core';
import { ApiError } from '../../../data/api-error';
import { command } from '../../../data/command';
import type { DiffContents, FileHunks } from '../diff-contents';
import { type Context, type Gap, type Revealed, splitLines, toDiffItems } from '../model/diff-lines';
import type { FileView } from '../model/file-view';
import { highlight, type Highlights } from './highlight';

/** One file's lines, fetched once it is open. Create it in an injection context. */
export class FileDiffFacade {
  private readonly path = computed(() => this.file().path);
  private readonly wanted = computed(() =>
    this.open() && !this.file().withoutLines ? this.file().blobPair : undefined,
  );
  private readonly fetched = resource({
    params: this.wanted,
    loader: () => untracked(() => this.contents().hunks(this.file())),
  });
  /** The old lines stay until the new ones arrive, so a live update does not collapse the page. */
  private readonly shown = linkedSignal<FileHunks | undefined, FileHunks | undefined>({
    source: () => (this.fetched.hasValue() ? this.fetched.value() : undefined),
    computation: (hunks, previous) => hunks ?? previous?.value,
  });
  private readonly context = linkedSignal<FileHunks | undefined, Context | undefined>({
    source: this.shown,
    computation: () => undefined,
  });

  readonly error = this.fetched.error;
  readonly truncated = computed(() => this.shown()?.truncated ?? false);
  readonly items = computed(() => {
    const shown = this.shown();
    return shown && toDiffItems(shown.hunks, shown.truncated, this.context());
  });

  private readonly highlighted = resource({
    params: this.items,
    loader: ({ params, abortSignal }) => highlight(this.path(), params, abortSignal),
  });
  /** Empty until the colours are ready, and if they fail: plain lines are still a complete diff. */
  readonly highlights = computed((): Highlights =>
    this.highlighted.hasValue() ? this.highlighted.value() : new Map(),
  );

  readonly reveal = command(async (gap: Gap, more: Revealed) => {
    const shown = this.shown();
    const context = this.context() ?? (await this.fetchContext());
    if (this.shown() !== shown) return;
    const { top = 0, bottom = 0 } = context.revealed.get(gap.index) ?? {};
    const revealed = new Map(context.revealed).set(gap.index, {
      top: top + more.top,
      bottom: bottom + more.bottom,
    });
    this.context.set({ lines: context.lines, revealed });
  });

  constructor(
    private readonly file: Signal<FileView>,
    private readonly open: Signal<boolean>,
    private readonly contents: Signal<DiffContents>,
  ) {}

  retry(): void {
    this.fetched.reload();
  }

  private async fetchContext(): Promise<Context> {
    const text = (await this.contents().file(this.path()))?.text;
    if (!text) throw new ApiError('NOT_FOUND', 'The rest of this file cannot be shown. Download it instead.');
    return { lines: splitLines(text), revealed: new Map() };
  }
}
