import { lstat, mkdir, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { CountersignError } from '@countersign/core';
import type { RunControls } from '../commands';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { Store, TreeFile } from '../git';
import { hasContent } from '../git/trees';
import type { Preparation } from './preparation';
import { prepareQuietly } from './quiet-setup';
import { recordManifest, type SetupManifest, sweep, type TrackedPaths } from './setup-manifest';
import { RECORD_FILES, recordedKey, recordedManifest, recordSetup } from './setup-record';
import { CHECKOUT_FOLDER, INDEX_FILE, SlotCheckout } from './slot-checkout';

const OWN_ENTRIES = [CHECKOUT_FOLDER, INDEX_FILE, ...RECORD_FILES];

export interface SlotContents {
  readonly tree: string;
  readonly files: readonly TreeFile[];
  readonly baseCommit: string;
  readonly branch?: string;
  readonly preparation: Preparation;
  readonly key: string;
}

/** One use of a slot: a checkout of exactly one tree, plus what setup and copy made. */
export class Slot {
  readonly root: string;
  readonly projectDirectory: string;
  private readonly checkout: SlotCheckout;
  private readonly tracked: TrackedPaths;
  private manifest: SetupManifest = new Map();

  constructor(
    store: Store,
    private readonly directory: string,
    private readonly contents: SlotContents,
  ) {
    this.checkout = new SlotCheckout(store, directory);
    this.root = this.checkout.root;
    this.projectDirectory = join(this.root, contents.preparation.subdirectory);
    this.tracked = trackedPaths(contents.files);
  }

  get subdirectory(): string {
    return this.contents.preparation.subdirectory;
  }

  get files(): string[] {
    return [...this.tracked.files];
  }

  async fill(controls: RunControls): Promise<void> {
    const { subdirectory } = this.contents.preparation;
    if (subdirectory !== '' && !this.tracked.folders.has(subdirectory)) {
      throw new CountersignError(
        'BAD_INPUT',
        `The project's folder ${subdirectory} is not in this checkpoint. Restore one that has it.`,
      );
    }
    // The last command may have left anything behind, and whatever defeats the clean-up is cured by starting over.
    if (!(await this.reuse().catch(() => false))) await this.rebuild(controls);
  }

  /** The tree after a command's edits to tracked files. */
  editedTree(): Promise<string> {
    return this.checkout.writeTree([]);
  }

  /** The same, with the new files that a hook staged. What setup and copy made is never among them. */
  async stagedTree(maxNewFileBytes: number, except: readonly string[]): Promise<string> {
    const newFiles = [];
    for (const path of await this.checkout.stagedPaths()) {
      if (this.tracked.files.has(path) || this.manifest.has(path) || except.includes(path)) continue;
      const stats = await statIfPresent(join(this.root, path));
      if (!stats || stats.isDirectory()) continue;
      if (stats.size > maxNewFileBytes) {
        throw new CountersignError(
          'LIMIT',
          `A hook staged ${path}, which is over the limit of ${maxNewFileBytes} bytes for a new file. Change the hook, or raise the limit.`,
        );
      }
      newFiles.push(path);
    }
    return this.checkout.writeTree(newFiles);
  }

  private async reuse(): Promise<boolean> {
    if ((await recordedKey(this.directory)) !== this.contents.key) return false;
    // A node_modules beside the checkout would be found from inside it.
    for (const name of await readdir(this.directory)) {
      if (!OWN_ENTRIES.includes(name)) await removeAll(join(this.directory, name));
    }
    if (!(await lstat(this.root)).isDirectory()) return false;
    this.manifest = await recordedManifest(this.directory);
    // First, so that git meets no link where the tree has a folder.
    if (!(await sweep(this.root, this.tracked, this.manifest))) return false;
    await this.checkout.reset(this.contents.tree, this.contents.baseCommit, this.contents.branch);
    return true;
  }

  private async rebuild(controls: RunControls): Promise<void> {
    const { tree, baseCommit, branch, preparation, key } = this.contents;
    await removeAll(this.directory);
    await mkdir(this.root, { recursive: true });
    await this.checkout.reset(tree, baseCommit, branch);
    await prepareQuietly(this.projectDirectory, preparation, controls);
    // Setup may have rewritten a lockfile, which is not the one that would land.
    const inSubmodules = await this.checkout.reset(tree, baseCommit, branch);
    const files = new Set([...this.tracked.files, ...inSubmodules]);
    this.manifest = await recordManifest(this.root, { ...this.tracked, files });
    await recordSetup(this.directory, key, this.manifest);
  }
}

function trackedPaths(files: readonly TreeFile[]): TrackedPaths {
  const folders = new Set<string>();
  for (const file of files) {
    let folder = hasContent(file) ? posix.dirname(file.path) : file.path;
    for (; folder !== '.' && !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return { files: new Set(files.filter(hasContent).map((file) => file.path)), folders };
}
