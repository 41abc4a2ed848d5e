import { lstat, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CountersignError } from '@countersign/core';
import { clearWay, copyExactly, isPlainlyAt } from '../files/copy';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { Store } from '../git';
import type { SetupSubject } from './dependencies';
import { type Layer, type LayerContents, placeLayer } from './layers';
import {
  isAtOrBelowAny,
  recordManifest,
  type SetupManifest,
  sweep,
  topmost,
  type TrackedPaths,
  trackedPaths,
} from './setup-manifest';
import { forgetSetup, RECORD_FILES, recordedKey, recordedManifest, recordSetup } from './setup-record';
import { CHECKOUT_FOLDER, INDEX_FILE, SlotCheckout } from './slot-checkout';

const OWN_ENTRIES = [CHECKOUT_FOLDER, INDEX_FILE, ...RECORD_FILES];

/** One use of a slot: a checkout of exactly one tree, plus what setup and copy made. */
export class Slot {
  readonly root: string;
  readonly projectDirectory: string;
  private readonly checkout: SlotCheckout;
  private readonly tracked: TrackedPaths;
  private manifest: SetupManifest = new Map();
  private readonly added = new Set<string>();
  private layer: Layer | null = null;
  private setupHasReadBranches = false;

  constructor(
    store: Store,
    readonly directory: string,
    private readonly contents: SetupSubject,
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

  /** Checks the tree out, and brings the layer's files to be exactly the layer's. */
  async fill(layer: Layer | null): Promise<void> {
    this.layer = layer;
    const { subdirectory } = this.contents.preparation;
    if (subdirectory !== '' && !this.tracked.folders.has(subdirectory)) {
      throw new CountersignError(
        'BAD_INPUT',
        `The project's folder ${subdirectory} is not in this checkpoint. Restore one that has it.`,
      );
    }
    // The last command may have left anything behind, and whatever defeats the clean-up is cured by starting over.
    const lost = await this.reuse(keyOf(layer)).catch(() => null);
    if (lost?.length === 0) return;
    await forgetSetup(this.directory);
    if (lost === null) {
      await removeAll(this.directory);
      await mkdir(this.root, { recursive: true });
      await this.reset();
    }
    const isWhole = !layer || (await placeLayer(layer, this.root, this.tracked, lost ?? layer.made));
    const made = new Set(layer?.made);
    const found = layer ? [...(await recordManifest(this.root, this.tracked))] : [];
    this.manifest = new Map(found.filter(([path]) => isAtOrBelowAny(path, made)));
    // What this tree has kept out would be missing from the next.
    if (isWhole && !layer?.made.some((path) => this.tracked.folders.has(path)))
      await recordSetup(this.directory, keyOf(layer), this.manifest);
  }

  /** Takes away all that a command has left, rather than leave that to the next use. */
  refill(): Promise<void> {
    return this.fill(this.layer);
  }

  /** `write` returns the paths that it has added, which then count as setup's. */
  async add(write: () => Promise<readonly string[]>): Promise<void> {
    const paths = await write();
    for (const path of paths) this.added.add(path);
    if (paths.some((path) => this.tracked.files.has(path))) await this.reset();
  }

  /** Has `setup` run here, and copies what it changed to `files`. */
  async capture(files: string, setup: () => Promise<void>): Promise<LayerContents> {
    const before = await recordManifest(this.root, this.tracked);
    await setup();
    const after = await recordManifest(this.root, this.tracked);
    const hasReadBranches = await this.checkout.hasReadBranches();
    this.setupHasReadBranches = hasReadBranches;
    // Setup may have rewritten a lockfile, which is not the one that would land.
    await this.reset();
    const made = topmost([...after.keys()].filter((path) => before.get(path) !== after.get(path)));
    for (const path of made) {
      this.added.add(path);
      if (await isPlainlyAt(this.root, path, 'any'))
        await copyExactly(join(this.root, path), await clearWay(files, path));
    }
    const removed = topmost([...before.keys()].filter((path) => !after.has(path)));
    return { made, removed, scripted: [], hasReadBranches };
  }

  /** Brings about what `capture` has seen in another slot. */
  async apply(layer: Layer): Promise<void> {
    for (const path of layer.removed)
      if (await isPlainlyAt(this.root, path, 'any')) await clearWay(this.root, path);
    await placeLayer(layer, this.root, this.tracked);
    for (const path of layer.made) this.added.add(path);
    this.setupHasReadBranches = layer.hasReadBranches ?? false;
  }

  /** Whether what ran here, setup included, has looked where another branch stands. */
  async hasReadBranches(): Promise<boolean> {
    return this.setupHasReadBranches || this.checkout.hasReadBranches();
  }

  /** The tree after a command's edits to tracked files. */
  editedTree(): Promise<string> {
    return this.checkout.writeTree([]);
  }

  /** The same, with the new files that a hook staged. What setup and copy made is never among them. */
  async stagedTree(maxNewFileBytes: number, except: readonly string[]): Promise<string> {
    const newFiles = [];
    for (const path of await this.checkout.stagedPaths()) {
      const isSetups = this.manifest.has(path) || isAtOrBelowAny(path, this.added);
      if (this.tracked.files.has(path) || isSetups || except.includes(path)) continue;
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

  /** What it has lost of the layer. Null when it holds another, or none. */
  private async reuse(key: string): Promise<string[] | null> {
    if ((await recordedKey(this.directory)) !== key) return null;
    // A node_modules beside the checkout would be found from inside it.
    for (const name of await readdir(this.directory)) {
      if (!OWN_ENTRIES.includes(name)) await removeAll(join(this.directory, name));
    }
    if (!(await lstat(this.root)).isDirectory()) return null;
    this.manifest = await recordedManifest(this.directory);
    // First, so that git meets no link where the tree has a folder.
    const lost = await sweep(this.root, this.tracked, this.manifest);
    await this.reset();
    return lost;
  }

  private async reset(): Promise<void> {
    const { tree, baseCommit, branch } = this.contents;
    await this.checkout.reset(tree, baseCommit, branch);
  }
}

/** Names what a slot holds besides its tree. */
export function keyOf(layer: Layer | null): string {
  return layer?.id ?? 'bare';
}
