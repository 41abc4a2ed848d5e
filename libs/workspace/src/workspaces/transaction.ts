import { chmod, mkdir, rename, rmdir, unlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { z } from 'zod';
import { removeAll, removeIfFileless } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import type { ObjectDatabase } from '../git/objects';
import { foldersAbove, pathOnDisk, type RawPath, readablePath, toRawPath } from '../git/raw-path';
import { blobOnDisk, inBatches } from './disk';
import type { Snapshot, WorkspaceOptions } from './types';

const snapshotSchema = z.object({ commit: z.string(), tree: z.string() });
const intentSchema = z.object({
  from: snapshotSchema,
  to: snapshotSchema,
  /** The id of a file's bytes on disk, which git may store as another blob. Null removes the file. */
  steps: z.array(z.object({ path: z.string(), blob: z.string().nullable() })),
});

type Intent = z.infer<typeof intentSchema>;

/**
 * Changes files all-or-nothing, also across a crash. New files are staged and the intent is synced; then
 * only renames follow. What they displace is kept until the change is settled, so it can always be put back.
 */
export class FileTransaction {
  /** The staged file of step `index` is this prefix followed by the index. */
  readonly stagingPrefix: string;
  private readonly directory: string;
  private readonly intentFile: string;
  private readonly root: string;
  private readonly projectFolder: RawPath;
  private readonly objects: ObjectDatabase;

  constructor({ directory, stateDirectory, subdirectory, store }: WorkspaceOptions) {
    this.directory = path.join(stateDirectory, 'pending');
    this.stagingPrefix = path.join(this.directory, 'new-');
    this.intentFile = path.join(this.directory, 'intent.json');
    this.root = directory;
    this.projectFolder = toRawPath(subdirectory);
    this.objects = store.objects;
  }

  /** `preparations` must leave a synced, staged file for each step that has a blob. They run side by side. */
  async run(intent: Intent, preparations: readonly (() => Promise<unknown>)[]): Promise<void> {
    await mkdir(this.directory);
    try {
      const draft = `${this.intentFile}.draft`;
      await inBatches([() => writeFile(draft, JSON.stringify(intent), { flush: true }), ...preparations]);
      await rename(draft, this.intentFile);
      await this.apply(intent);
    } catch (error) {
      await this.recover(null);
      throw error;
    }
  }

  /** Keeps an unsettled change if it became the `recorded` checkpoint, and takes it back otherwise. */
  async recover(recorded: Snapshot | null): Promise<void> {
    if (!(await statIfPresent(this.directory))) return;
    const text = await readTextIfPresent(this.intentFile);
    const intent = text === null ? null : intentSchema.parse(JSON.parse(text));
    if (intent && !wasRecorded(intent, recorded)) await this.rollBack(intent);
    await this.settle();
  }

  async settle(): Promise<void> {
    // The intent goes first: it must never outlive the files that a rollback needs.
    if (await statIfPresent(this.intentFile)) await unlink(this.intentFile);
    await removeAll(this.directory);
  }

  private async apply({ steps }: Intent): Promise<void> {
    // Removals go first, because a file may give way to a folder of the same name, or the reverse.
    for (const [index, step] of steps.entries()) {
      if (step.blob === null) await this.displace(step.path, index);
    }
    for (const [index, step] of steps.entries()) {
      if (step.blob !== null) await this.place(step.path, index);
    }
    await this.pruneAbove(steps.filter((step) => step.blob === null));
  }

  private async displace(file: RawPath, index: number): Promise<void> {
    const stats = (await this.isReachable(file)) ? await statIfPresent(this.onDisk(file)) : null;
    if (stats && !stats.isDirectory()) await rename(this.onDisk(file), this.displaced(index));
  }

  private async place(file: RawPath, index: number): Promise<void> {
    const obstacle = await this.makeRoomFor(file);
    if (obstacle !== null) {
      throw new CountersignError(
        'CONFLICT',
        `Cannot write ${readablePath(file)}: ${readablePath(obstacle)} is in the way. ` +
          'Nothing was changed. Move or delete it in the workspace, then try again.',
      );
    }
    const [old, staged] = await Promise.all([
      statIfPresent(this.onDisk(file)),
      statIfPresent(this.staged(index)),
    ]);
    // Git knows only the owner's execute bit. The rest, such as a private file's 600, carries over.
    if (
      old?.isFile() &&
      staged?.isFile() &&
      old.mode !== staged.mode &&
      !((old.mode ^ staged.mode) & 0o100)
    ) {
      await chmod(this.staged(index), old.mode & 0o777);
    }
    if (old) await rename(this.onDisk(file), this.displaced(index));
    await rename(this.staged(index), this.onDisk(file));
  }

  /** Can be repeated after a crash. A file that someone has edited since it was placed stays. */
  private async rollBack({ steps }: Intent): Promise<void> {
    for (const [index, { path: file, blob }] of steps.entries()) {
      if (blob === null || (await statIfPresent(this.staged(index))) || !(await this.isReachable(file)))
        continue;
      if ((await blobOnDisk(this.objects, this.onDisk(file))) === blob) {
        await rename(this.onDisk(file), this.staged(index));
      }
    }
    for (const [index, { path: file }] of steps.entries()) {
      if (!(await statIfPresent(this.displaced(index))) || (await this.makeRoomFor(file)) !== null) continue;
      if (!(await statIfPresent(this.onDisk(file)))) await rename(this.displaced(index), this.onDisk(file));
    }
    await this.pruneAbove(steps);
  }

  /** Makes the folders above a file, never through a link. Returns what is in the way, if anything. */
  private async makeRoomFor(file: RawPath): Promise<RawPath | null> {
    for (const folder of foldersAbove(file)) {
      const stats = await statIfPresent(this.onDisk(folder));
      if (!stats) await mkdir(this.onDisk(folder));
      else if (!stats.isDirectory()) return folder;
    }
    const isFolder = (await statIfPresent(this.onDisk(file)))?.isDirectory();
    return isFolder && !(await removeIfFileless(this.onDisk(file))) ? `${file}/` : null;
  }

  /** Whether only real folders lead to it: a link among them could lead out of the workspace. */
  private async isReachable(file: RawPath): Promise<boolean> {
    for (const folder of foldersAbove(file)) {
      if (!(await statIfPresent(this.onDisk(folder)))?.isDirectory()) return false;
    }
    return true;
  }

  /** As git does, removes the folders that were left empty. */
  private async pruneAbove(steps: Intent['steps']): Promise<void> {
    const folders = new Set(steps.flatMap((step) => foldersAbove(step.path)));
    folders.delete(this.projectFolder);
    for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
      if (await this.isReachable(folder)) await rmdir(this.onDisk(folder)).catch(() => undefined);
    }
  }

  private onDisk(file: RawPath): Buffer {
    return pathOnDisk(this.root, file);
  }

  private staged(index: number): string {
    return `${this.stagingPrefix}${index}`;
  }

  private displaced(index: number): string {
    return path.join(this.directory, `old-${index}`);
  }
}

/** The server may record the new tree under a commit of its own. */
function wasRecorded({ from, to }: Intent, recorded: Snapshot | null): boolean {
  return recorded?.tree === to.tree && recorded.commit !== from.commit;
}
