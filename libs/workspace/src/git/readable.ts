import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { nameIn } from './attributes';
import { Conversion } from './conversion';
import { MAX_HUNK_BYTES } from './diff';
import { TRANSFER_TIMEOUT_MS } from './fetch';
import { PatchParser } from './patch-parser';
import { toRawPath } from './raw-path';
import { inScratchFolder } from './scratch-folder';
import type { Store } from './store';
import { isTreePath } from './trees';
import type { ChangedFile, FileHunks } from './types';

export interface ConvertedFile {
  readonly path: string;
  /** The name of its filter or diff driver. */
  readonly by: string;
}

/** Files as a person reads them in a checkout. That may be the plain text of a secret: store none of it. */
export class ReadableFiles {
  private constructor(
    private readonly store: Store,
    private readonly conversion: Conversion,
  ) {}

  static async on(store: Store, baseCommit: string): Promise<ReadableFiles> {
    return new ReadableFiles(store, await Conversion.on(store, baseCommit, { uses: 'diff' }));
  }

  /** Those whose stored bytes are not what a person would be shown by their own git. */
  async converted(files: readonly ChangedFile[]): Promise<ConvertedFile[]> {
    const { conversion } = this;
    const attributes = await conversion.attributesOf(files.map((file) => toRawPath(file.path)));
    return files.flatMap(({ path: file }) => {
      const own = attributes.get(toRawPath(file)) ?? {};
      const by = this.driver('filter', own.filter) ?? this.driver('diff', own.diff);
      return by === null ? [] : [{ path: file, by }];
    });
  }

  /** Whether a filter may encrypt one of these files. With none named, whether it may encrypt any. */
  async mayBeEncrypted(paths: readonly string[]): Promise<boolean> {
    const encrypts = (filter: string | null): boolean => filter !== null && filter !== 'lfs';
    if (!this.conversion.filters.some(encrypts)) return false;
    const attributes = await this.conversion.attributesOf(paths.filter(isTreePath).map(toRawPath));
    return paths.length === 0 || [...attributes.values()].some(({ filter }) => encrypts(nameIn(filter)));
  }

  /** Null when the file is binary even then. */
  async hunks(file: ChangedFile, context: number): Promise<FileHunks | null> {
    const before = await this.text(file.oldPath ?? file.path, file.oldBlob, file.oldMode);
    const after = await this.text(file.path, file.newBlob, file.newMode);
    if (before.includes(0) || after.includes(0)) return null;
    if (before.length + after.length > MAX_HUNK_BYTES * 10)
      return { path: file.path, hunks: [], truncated: true };
    const { git, objects } = this.store;
    return inScratchFolder(this.store, async (scratch) => {
      const sides = [path.join(scratch, 'a'), path.join(scratch, 'b')] as const;
      await Promise.all([writeFile(sides[0], before), writeFile(sides[1], after)]);
      const parser = new PatchParser(MAX_HUNK_BYTES);
      parser.write(
        (await git.attempt(['diff', '--no-index', '--full-index', `--unified=${context}`, ...sides])).stdout,
      );
      const parsed = parser.between(objects.identify('blob', before).id, objects.identify('blob', after).id);
      return { path: file.path, hunks: parsed?.hunks ?? [], truncated: parsed?.truncated ?? false };
    });
  }

  private driver(section: 'filter' | 'diff', attribute: string | undefined): string | null {
    const name = nameIn(attribute);
    return name !== null && this.conversion.isDefined(section, name) ? name : null;
  }

  private async text(file: string, blob: string | null, mode: string | null): Promise<Buffer> {
    if (blob === null || !mode?.startsWith('10')) return Buffer.alloc(0);
    const { conversion, store } = this;
    const own = (await conversion.attributesOf([toRawPath(file)])).get(toRawPath(file)) ?? {};
    if (own.filter === 'lfs') await store.lfs.gather([blob]);
    const hasTextconv = this.driver('diff', own.diff) !== null;
    // The filter goes first, because the diff driver of git-crypt prints nothing of a short file.
    const filtered =
      this.driver('filter', own.filter) || !hasTextconv ? await this.through('--filters', file, blob) : null;
    return filtered && !(hasTextconv && filtered.includes(0))
      ? filtered
      : this.through('--textconv', file, blob);
  }

  private async through(how: '--filters' | '--textconv', file: string, blob: string): Promise<Buffer> {
    const git = this.conversion.git(this.conversion.files, {}, 'EXACT');
    const { exitCode, stdout } = await git.attempt(['cat-file', how, `--path=${file}`, blob], {
      timeoutMs: TRANSFER_TIMEOUT_MS,
    });
    if (exitCode === 0) return stdout;
    const message = `Git could not make ${file} readable. Give this machine the filter's program and key, then try again.`;
    throw new CountersignError('UNAVAILABLE', message);
  }
}
