import { computed, inject, type Signal } from '@angular/core';
import { ApiError } from '../../data/api-error';
import { GraphqlClient } from '../../data/graphql-client';
import { DiffHunksDocument, FileAtCheckpointDocument, ReadableHunksDocument } from './diff.generated';
import { batcher } from './model/batcher';
import { CONTEXT_LINES, type Hunk } from './model/diff-lines';
import type { FileView } from './model/file-view';

/** The diff whose files are listed. `to` names its checkpoint even when the latest one was asked for. */
export interface Comparison {
  sessionId: string;
  from: string | null;
  to: string | null;
  withoutMerges: boolean;
  fromTree: string;
  toTree: string;
}

export interface FileHunks {
  hunks: readonly Hunk[];
  truncated: boolean;
}

export interface FileContent {
  bytes: Uint8Array<ArrayBuffer>;
  /** Null for a binary file. */
  text: string | null;
}

export interface ImageSide {
  label: 'Before' | 'After';
  url: string;
}

const FILES_PER_REQUEST = 40;
const WHOLE_FILE = 1_000_000;
const IMAGE = /\.(?:png|jpe?g|gif|webp|avif|bmp|ico)$/i;

/** Fetches what the list of files leaves out. Create it in an injection context. */
export class DiffContents {
  private readonly client = inject(GraphqlClient);
  private readonly cache = new Map<string, FileHunks>();
  private readonly fetchHunks = computed(() => {
    const comparison = this.comparison();
    return batcher(FILES_PER_REQUEST, (paths: string[]) => this.request(comparison, paths));
  });

  constructor(private readonly comparison: Signal<Comparison>) {}

  async hunks({ path, blobPair }: FileView): Promise<FileHunks> {
    const hunks = this.cache.get(blobPair) ?? (await this.fetchHunks()(path));
    if (!hunks) throw new ApiError('STALE', 'The diff changed while this file was loading. Try again.');
    this.cache.set(blobPair, hunks);
    return hunks;
  }

  /** As a checkout would hold it. That may be a secret, so it is not cached. */
  async readable(path: string): Promise<FileHunks> {
    const { sessionId, from, to, withoutMerges } = this.comparison();
    const variables = { sessionId, from, to, withoutMerges, path, context: WHOLE_FILE };
    const hunks = (await this.client.request(ReadableHunksDocument, variables)).session?.diff.readable;
    if (!hunks) throw new ApiError('BAD_INPUT', 'Its content is not text. Open it in the workspace instead.');
    return hunks;
  }

  /** The sides on which the file is an image. */
  images({ path, oldPath, status }: FileView): ImageSide[] {
    const { sessionId, fromTree, toTree } = this.comparison();
    const side = (label: ImageSide['label'], tree: string, at: string): ImageSide[] =>
      IMAGE.test(at)
        ? [{ label, url: `/sessions/${sessionId}/image?tree=${tree}&path=${encodeURIComponent(at)}` }]
        : [];
    return [
      ...(status === 'ADDED' ? [] : side('Before', fromTree, oldPath ?? path)),
      ...(status === 'DELETED' ? [] : side('After', toTree, path)),
    ];
  }

  /** Null when the file did not exist at that checkpoint. */
  async file(path: string, checkpointId = this.comparison().to): Promise<FileContent | null> {
    const { sessionId } = this.comparison();
    const { session } = await this.client.request(FileAtCheckpointDocument, {
      sessionId,
      path,
      checkpointId,
    });
    if (!session?.file) return null;
    const { encoding, content } = session.file;
    if (encoding === 'UTF8') return { bytes: new TextEncoder().encode(content), text: content };
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    return { bytes, text: bytes.includes(0) ? null : new TextDecoder().decode(bytes) };
  }

  private async request(
    { fromTree, toTree, ...ends }: Comparison,
    paths: string[],
  ): Promise<Map<string, FileHunks>> {
    const { session } = await this.client.request(DiffHunksDocument, {
      ...ends,
      paths,
      context: CONTEXT_LINES,
    });
    // Hunks of other trees must never be cached under these files' blobs.
    const matches = session?.diff.fromTree === fromTree && session.diff.toTree === toTree;
    return new Map(matches ? session.diff.hunks.map((file) => [file.path, file]) : []);
  }
}
