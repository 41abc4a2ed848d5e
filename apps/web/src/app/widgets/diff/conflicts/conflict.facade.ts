import { computed, inject, resource, type Signal } from '@angular/core';
import type { ConflictSide, ResolveConflictInput } from '@countersign/api';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { GraphqlClient } from '../../../data/graphql-client';
import { Toasts } from '../../../ui/toasts';
import { FileAtCheckpointDocument } from '../diff.generated';
import { type ConflictedFileFragment, ResolveConflictDocument } from './conflicts.generated';
import { type Region, regionsOf, settle, withLineEndsOf } from './regions';

interface Resolution {
  text: string;
  /** The version of the file that it began from. */
  blob: string;
  isTyped: boolean;
}

/** One conflicted file. Choices add up in a draft, which is saved once no region is left. Create it in an injection context. */
export class ConflictFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly resolution = draft<Resolution | undefined>(
    () => `conflict.${this.sessionId()}.${this.conflict().path}`,
    undefined,
  );
  private readonly file = resource({
    params: computed(() => (this.conflict().hasMarkers ? (this.conflict().blob ?? undefined) : undefined)),
    loader: async () => {
      const variables = { sessionId: this.sessionId(), path: this.conflict().path };
      const file = (await this.client.request(FileAtCheckpointDocument, variables)).session?.file;
      return file?.encoding === 'UTF8' ? file : undefined;
    },
  });
  private readonly original = computed(() => (this.file.hasValue() ? this.file.value() : undefined));

  readonly loading = this.file.isLoading;
  /** Undefined for a file that is not text, of which only a whole side can be taken. */
  readonly text = computed(() => this.resolution()?.text ?? this.original()?.content);
  readonly regions = computed(() => regionsOf(this.text() ?? ''));
  readonly isBegun = computed(() => this.resolution() !== undefined);
  readonly isEditing = computed(
    () => this.text() !== undefined && (this.resolution()?.isTyped === true || this.regions().length === 0),
  );

  readonly send = command(async (how: Pick<ResolveConflictInput, 'blob' | 'side' | 'content'>) => {
    const [sessionId, { path }] = [this.sessionId(), this.conflict()];
    await this.client.request(ResolveConflictDocument, { input: { sessionId, path, ...how } });
    this.resolution.set(undefined);
    this.toasts.show(`Resolved ${path}`);
  });
  readonly error = computed(() => this.send.error() ?? this.file.error());

  constructor(
    private readonly sessionId: Signal<string>,
    private readonly conflict: Signal<ConflictedFileFragment>,
  ) {}

  takeSide(side: ConflictSide): void {
    void this.send.run({ side, blob: this.conflict().blob });
  }

  choose(region: Region, result: string): void {
    this.write(settle(this.text() ?? '', region, result), false);
    if (this.regions().length === 0) this.save();
  }

  edit(text = this.text() ?? ''): void {
    this.write(text, true);
  }

  save(): void {
    const content = withLineEndsOf(this.original()?.content ?? '', this.text() ?? '');
    void this.send.run({ content, blob: this.resolution()?.blob ?? this.original()?.blob });
  }

  startOver(): void {
    this.resolution.set(undefined);
    this.send.clearError();
  }

  private write(text: string, isTyped: boolean): void {
    this.resolution.set({ text, isTyped, blob: this.resolution()?.blob ?? this.original()?.blob ?? '' });
  }
}
