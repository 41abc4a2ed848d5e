import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { LeftOut } from '@countersign/core';
import { diskUsage, isEmptyOrMissing, isWrittenSince, removeAll } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import { readablePath, toRawPath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import type { Difference } from '../git/trees';
import { commitFiles, type CommitRequest } from './commit-files';
import { DisposableGit } from './disposable-git';
import { gitOnlyWork } from './git-only-work';
import { listIndex } from './index-edits';
import { leftBehind } from './left-behind';
import { moveFiles } from './move';
import { nestedRepositoriesWithWork } from './nested-repositories';
import { excludedPaths, matching } from './path-rules';
import type { PreparedCheckout } from './prepared-checkout';
import { Scan, type ScanResult } from './scan';
import { ServerGit } from './server-git';
import { fillSubmodules } from './submodules/fill';
import { inspectSubmodules } from './submodules/inspect';
import { FileTransaction } from './transaction';
import type { Snapshot, WorkspaceOptions } from './types';

/** Names the setup that has passed in a workspace, and is written when that ends. */
export function setupKeyFile(stateDirectory: string): string {
  return path.join(stateDirectory, 'setup-key');
}

/**
 * A session's checkout. Calls on one workspace must take turns.
 *
 * `commitFiles` and `moveTo` are provisional: record the new checkpoint, then call `settle`. If the next
 * `open` does not bring that checkpoint, their changes are taken back.
 */
export class Workspace {
  readonly directory: string;
  readonly projectDirectory: string;
  private readonly disposable: DisposableGit;
  private readonly transaction: FileTransaction;
  /** Names the base that the disposable HEAD was last set to. Written last, so it also says that all is built. */
  private readonly baseFile: string;
  /** Where the folder is while it is only half there. */
  private readonly partialDirectory: string;

  private constructor(
    private readonly options: WorkspaceOptions,
    /** On the present base. */
    private server: ServerGit,
  ) {
    this.directory = options.directory;
    this.projectDirectory = path.join(options.directory, options.subdirectory);
    this.disposable = new DisposableGit(options);
    this.transaction = new FileTransaction(options);
    this.baseFile = path.join(options.stateDirectory, 'base');
    this.partialDirectory = path.join(options.stateDirectory, 'partial');
  }

  /**
   * Builds what is missing, repairs what is broken, and resolves what was interrupted. Otherwise starts no process.
   * A missing workspace is taken from `prepared`, which then makes the next.
   */
  static async open(options: WorkspaceOptions & { prepared?: PreparedCheckout }): Promise<Workspace> {
    const resolved = {
      ...options,
      directory: path.resolve(options.directory),
      stateDirectory: path.resolve(options.stateDirectory),
    };
    const workspace = new Workspace(resolved, await ServerGit.open(resolved));
    await workspace.reconcile(options.prepared);
    return workspace;
  }

  /** Deletes whatever is left at a place whose content is of no value. */
  static async discard(place: Pick<WorkspaceOptions, 'directory' | 'stateDirectory'>): Promise<void> {
    await removeAll(place.directory);
    await removeAll(place.stateDirectory);
  }

  /** Commits what is on disk, or only what the `paths` globs match. Returns the parent when nothing changed. */
  async snapshot(request: {
    parent: Snapshot;
    message: string;
    paths?: readonly string[];
  }): Promise<Snapshot & Pick<ScanResult, 'oversized' | 'leftOut'>> {
    const { parent, message, paths } = request;
    const { store, maxNewFileBytes } = this.options;
    await this.transaction.recover(parent);
    await this.server.loadIndex(parent.tree);
    const isExcluded = excludedPaths(this.options);
    const isSelected = paths ? matching(paths) : (): boolean => true;
    const scan = new Scan(this.server, {
      maxNewFileBytes,
      isWanted: (file) => isSelected(file) && !isExcluded(file),
    });
    const { tree, adopted, ...unstored } = await (paths ? scan.ofFiles() : scan.ofAll(await this.staged()));
    if (tree === parent.tree) return { commit: parent.commit, tree, ...unstored };
    const carriers = await store.lfs.carriers(tree, [parent.commit]);
    const commit = store.objects.identifyCommit(
      tree,
      [...new Set([parent.commit, ...carriers, ...adopted])],
      message,
    );
    await store.objects.write(commit);
    return { commit: commit.id, tree, ...unstored };
  }

  /** What else will not land with the whole snapshot just taken, besides what that names and what setup left. */
  async leftBehind(snapshot: Snapshot & Pick<ScanResult, 'oversized' | 'leftOut'>): Promise<LeftOut[]> {
    const named = [...snapshot.oversized, ...snapshot.leftOut].map((one) => `${one.path}/`);
    const [staged, others] = await Promise.all([
      this.staged(),
      this.server.git.fields(['ls-files', '-z', '--others', '--directory']),
    ]);
    const project = `${this.options.subdirectory}/`;
    const unrecorded = others.filter(
      (file) => file !== project && !named.some((one) => one.startsWith(file.replace(/\/?$/, '/'))),
    );
    return leftBehind(this.server, this.disposable, {
      tree: snapshot.tree,
      staged,
      unrecorded: await this.writtenSinceSetup(unrecorded),
    });
  }

  /** Writes files all-or-nothing, and commits the parent's tree plus just those paths. */
  async commitFiles(request: CommitRequest): Promise<Snapshot> {
    await this.transaction.recover(request.parent);
    return commitFiles(this.options, this.server, this.transaction, request);
  }

  /** What a snapshot has at these paths. It reads only the folders above them. */
  async entriesAt({ tree }: Snapshot, paths: readonly string[]): Promise<Map<string, TreeEntry>> {
    const entries = await this.options.store.trees.find(tree, paths.map(toRawPath));
    return new Map([...entries].map(([file, entry]) => [readablePath(file), entry]));
  }

  /** Makes the files match `to`, given that `from` is a whole snapshot just taken. */
  async moveTo(move: { from: Snapshot; to: Snapshot; baseCommit: string }): Promise<void> {
    await this.transaction.recover(move.from);
    const next = await ServerGit.open({ ...this.server.place, baseCommit: move.baseCommit });
    await moveFiles(this.transaction, { ...move, present: this.server, next });
    this.server = next;
    if ((await readTextIfPresent(this.baseFile)) !== move.baseCommit) await this.setBase();
  }

  /** Makes the last `commitFiles` or `moveTo` final. */
  settle(): Promise<void> {
    return this.transaction.settle();
  }

  /** What the whole snapshot just taken left out: what is ignored, excluded or oversized. */
  unrecordedPaths(): Promise<string[]> {
    return this.server.git.fields(['ls-files', '-z', '--others', '--directory', '--no-empty-directory']);
  }

  /** The submodules of the whole snapshot just taken that have edits, commits or branches which nothing else holds. */
  async filledSubmodules(): Promise<string[]> {
    const states = await inspectSubmodules(this.server, await listIndex(this.server.git));
    return states.filter(({ leftOut, hasOwnRefs }) => leftOut ?? hasOwnRefs).map((state) => state.path);
  }

  /** Where its own `.git` has work that neither the whole snapshot just taken nor an earlier one holds. */
  gitOnlyWork(): Promise<string[]> {
    return gitOnlyWork(this.options.store, this.disposable, this.server.place.baseCommit);
  }

  /** The repositories inside it whose commits nothing else holds. Call it after a whole snapshot. */
  async nestedRepositoriesWithWork(): Promise<string[]> {
    const index = await listIndex(this.server.git);
    return nestedRepositoriesWithWork(this.options.store, this.directory, (file) =>
      index.has(toRawPath(file)),
    );
  }

  diskBytes(): Promise<number> {
    return diskUsage([this.directory, this.options.stateDirectory]);
  }

  /** Deletes the workspace with whatever no checkpoint holds. */
  async remove(): Promise<void> {
    // Renamed first: after a crash, half a workspace would look like one in which someone deleted files.
    if (await statIfPresent(this.directory)) {
      await removeAll(this.partialDirectory);
      await mkdir(this.options.stateDirectory, { recursive: true });
      await rename(this.directory, this.partialDirectory);
    }
    await removeAll(this.options.stateDirectory);
  }

  private async writtenSinceSetup(paths: readonly string[]): Promise<readonly string[]> {
    const mark = setupKeyFile(this.options.stateDirectory);
    const setUpAt = (await statIfPresent(mark))?.mtimeMs;
    if (setUpAt === undefined) return paths;
    const written: string[] = [];
    for (const file of paths) {
      const onDisk = path.join(this.directory, file);
      const stats = await statIfPresent(onDisk);
      const isWritten =
        !stats || stats.mtimeMs > setUpAt || (stats.isDirectory() && (await isWrittenSince(onDisk, mark)));
      if (isWritten) written.push(file);
    }
    return written;
  }

  private staged(): Promise<Difference[]> {
    return this.disposable.staged(this.options.store, this.server.place.baseCommit);
  }

  private async reconcile(prepared?: PreparedCheckout): Promise<void> {
    const { checkpoint, baseCommit } = this.options;
    const [isUsable, knownBase] = await Promise.all([
      this.disposable.isUsable(),
      readTextIfPresent(this.baseFile),
    ]);
    const isMissing = !isUsable && (await isEmptyOrMissing(this.directory));
    if (isMissing) await this.build(prepared);
    else await this.transaction.recover(checkpoint);
    if (!isUsable || knownBase !== baseCommit) await this.setBase();
    if (isMissing) prepared?.prepare(baseCommit, await this.server.fileCount());
  }

  private async build(prepared?: PreparedCheckout): Promise<void> {
    const { store, checkpoint, subdirectory } = this.options;
    await this.transaction.settle();
    await removeAll(this.partialDirectory);
    await this.server.create();
    await this.server.discardIndex();
    const { server, partialDirectory: root } = this;
    // The commit, since the server has often read the attributes of that already.
    const tree = checkpoint.commit === server.place.baseCommit ? checkpoint.commit : checkpoint.tree;
    const stamp = server.conversion.stampOf(await store.ruleFiles(tree));
    const claimed = await prepared?.claim(server, root);
    if (!claimed) await server.checkOut(tree, root);
    else if (claimed !== tree || stamp !== (await server.remembered('checked-out')))
      await server.overwrite(tree, root);
    await fillSubmodules(server, { tree, root, strictness: 'LENIENT' });
    await mkdir(path.join(this.partialDirectory, subdirectory), { recursive: true });
    await mkdir(path.dirname(this.directory), { recursive: true });
    await rename(this.partialDirectory, this.directory);
  }

  private async setBase(): Promise<void> {
    const { baseCommit } = this.server.place;
    await rm(this.baseFile, { force: true });
    await this.server.create();
    await this.disposable.reset(this.server);
    await writeFile(this.baseFile, baseCommit);
  }
}
