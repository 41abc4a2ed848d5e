import { CountersignError } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import { type Git, GitError } from '../git';
import { foldersAbove, pathOnDisk, rawFields, rawInput, type RawPath, readablePath } from '../git/raw-path';
import { inBatches, isFileOrLink } from './disk';
import { excludedPaths, matching, type PathFilter } from './path-rules';
import type { OversizedFile, WorkspaceOptions } from './types';

const PLACEHOLDER = '.countersign-placeholder';

/** One pass that brings the server's index, which holds the parent's tree, up to what is on disk. */
export class Scan {
  private readonly oversized: OversizedFile[] = [];
  private readonly isWanted: PathFilter;

  constructor(
    private readonly options: WorkspaceOptions,
    private readonly git: Git,
    paths: readonly string[] | undefined,
  ) {
    const isExcluded = excludedPaths(options);
    const isSelected = paths ? matching(paths) : (): boolean => true;
    this.isWanted = (file) => isSelected(file) && !isExcluded(file);
  }

  async run(): Promise<{ tree: string; oversized: OversizedFile[] }> {
    const changed = await this.changedFiles();
    const sizes = await this.sizesOf([...changed.keys()]);
    // Removals go first: git does not look into a repository that has replaced a tracked file.
    await this.remove([...changed.keys()].filter((file) => !sizes.has(file)));
    for (const [file, bytes] of await this.sizesOf(await this.untrackedFiles())) sizes.set(file, bytes);

    const storable = [];
    for (const [file, bytes] of sizes) {
      if (bytes <= this.options.maxNewFileBytes || (await this.hasSize(changed.get(file), bytes)))
        storable.push(file);
      else this.oversized.push({ path: readablePath(file), bytes });
    }
    await this.add(storable);
    return { tree: await this.git.text(['write-tree']), oversized: this.oversized };
  }

  /** Tracked files whose times or size differ, with the blob that the parent holds. Nothing is hashed for it. */
  private async changedFiles(): Promise<Map<RawPath, string | undefined>> {
    const fields = rawFields(await this.git.bytes(['diff-files', '-z', '--raw', '--ignore-submodules=all']));
    const changed = new Map<RawPath, string | undefined>();
    for (let index = 0; index < fields.length; index += 2) {
      const [record = '', file = ''] = fields.slice(index, index + 2);
      if (this.isWanted(readablePath(file))) changed.set(file, record.split(' ')[2]);
    }
    return changed;
  }

  /**
   * Git lists a nested repository as `folder/` and does not look inside, unless the index has an entry there.
   * A placeholder entry makes it list the files as plain ones, under the usual ignore rules.
   */
  private async untrackedFiles(): Promise<RawPath[]> {
    const emptyBlob = this.options.store.objects.identify('blob', Buffer.alloc(0)).id;
    const placeholders = new Set<RawPath>();
    for (;;) {
      const listed = rawFields(await this.git.bytes(['ls-files', '-z', '--others', '--exclude-standard']));
      const nested = listed
        .filter((file) => file.endsWith('/'))
        .map((folder) => folder + PLACEHOLDER)
        .filter((placeholder) => !placeholders.has(placeholder));
      if (nested.length === 0) {
        await this.remove([...placeholders]);
        return listed.filter((file) => this.isWanted(readablePath(file)));
      }
      const input = rawInput(nested.map((placeholder) => `100644 ${emptyBlob}\t${placeholder}`));
      await this.git.bytes(['update-index', '-z', '--index-info'], { input });
      for (const placeholder of nested) placeholders.add(placeholder);
    }
  }

  /** Leaves out what is gone, is no file, or now lies behind a link. */
  private async sizesOf(files: readonly RawPath[]): Promise<Map<RawPath, number>> {
    const stat = (file: RawPath): ReturnType<typeof statIfPresent> =>
      statIfPresent(pathOnDisk(this.options.directory, file));
    const folders = new Set<RawPath>();
    await inBatches(
      [...new Set(files.flatMap(foldersAbove))].map((folder) => async () => {
        if ((await stat(folder))?.isDirectory()) folders.add(folder);
      }),
    );
    const sizes = new Map<RawPath, number>();
    const reachable = files.filter((file) => foldersAbove(file).every((folder) => folders.has(folder)));
    await inBatches(
      reachable.map((file) => async () => {
        const stats = await stat(file);
        if (isFileOrLink(stats)) sizes.set(file, stats.size);
      }),
    );
    return new Map([...sizes].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  private async hasSize(blob: string | undefined, bytes: number): Promise<boolean> {
    return blob !== undefined && Number(await this.git.text(['cat-file', '-s', blob])) === bytes;
  }

  private async remove(files: readonly RawPath[]): Promise<void> {
    if (files.length === 0) return;
    await this.git.bytes(['update-index', '--force-remove', '-z', '--stdin'], { input: rawInput(files) });
  }

  private async add(files: readonly RawPath[]): Promise<void> {
    if (files.length === 0) return;
    // One disk flush for all the blobs. `--remove` covers a file that vanished a moment ago.
    const args = [
      '-c',
      'core.fsyncMethod=batch',
      'update-index',
      '--add',
      '--remove',
      '--replace',
      '-z',
      '--stdin',
    ];
    try {
      await this.git.bytes(args, { input: rawInput(files) });
    } catch (cause) {
      if (!(cause instanceof GitError)) throw cause;
      const remedy = /no space left|out of diskspace/i.test(cause.stderr)
        ? 'Free some space, as with `countersign clean`.'
        : 'Make that file readable, or ignore it, or wait until it is no longer being written.';
      throw new CountersignError(
        'CONFLICT',
        `Could not record the files in ${this.options.directory}: ${cause.stderr.trim()}\n${remedy} Then try again.`,
        { cause },
      );
    }
  }
}
