import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { diskUsage, isEmptyOrMissing, removeAll } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import { readablePath, toRawPath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import { commitFiles, type CommitRequest } from './commit-files';
import { DisposableGit } from './disposable-git';
import { gitOnlyWork } from './git-only-work';
import { moveFiles } from './move';
import type { PreparedCheckout } from './prepared-checkout';
import { Scan } from './scan';
import { ServerGit } from './server-git';
import { FileTransaction } from './transaction';
import type { OversizedFile, Snapshot, WorkspaceOptions } from './types';

/**
 * A session's checkout. Calls on one workspace must take turns.
 *
 * `commitFiles` and `moveTo` are provisional: record the new checkpoint, then call `settle`. If the next
 * `open` does not bring that checkpoint, their changes are taken back.
 */
export class Workspace {
  readonly directory: string;
  readonly projectDirectory: string;
  private readonly server: ServerGit;
  private readonly disposable: DisposableGit;
  private readonly transaction: FileTransaction;
  /** Names the base that the disposable HEAD was last set to. Written last, so it also says that all is built. */
  private readonly baseFile: string;
  /** Where the folder is while it is only half there. */
  private readonly partialDirectory: string;

  private constructor(private readonly options: WorkspaceOptions) {
    this.directory = options.directory;
    this.projectDirectory = path.join(options.directory, options.subdirectory);
    this.server = new ServerGit(options);
    this.disposable = new DisposableGit(options, this.server);
    this.transaction = new FileTransaction(options);
    this.baseFile = path.join(options.stateDirectory, 'base');
    this.partialDirectory = path.join(options.stateDirectory, 'partial');
  }

  /**
   * Builds what is missing, repairs what is broken, and resolves what was interrupted. Otherwise starts no process.
   * A missing workspace is taken from `prepared`, which then makes the next.
   */
  static async open(options: WorkspaceOptions & { prepared?: PreparedCheckout }): Promise<Workspace> {
    const workspace = new Workspace({
      ...options,
      directory: path.resolve(options.directory),
      stateDirectory: path.resolve(options.stateDirectory),
    });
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
  }): Promise<Snapshot & { oversized: OversizedFile[] }> {
    const { parent, message, paths } = request;
    await this.transaction.recover(parent);
    await Promise.all([this.server.loadIndex(parent.tree), this.server.writeIgnoreRules()]);
    const { tree, oversized } = await new Scan(this.options, this.server.in(this.directory), paths).run();
    if (tree === parent.tree) return { commit: parent.commit, tree, oversized };
    const { objects } = this.options.store;
    const commit = objects.identifyCommit(tree, parent.commit, message);
    await objects.write(commit);
    return { commit: commit.id, tree, oversized };
  }

  /** Writes files all-or-nothing, and commits the parent's tree plus just those paths. */
  async commitFiles(request: CommitRequest): Promise<Snapshot> {
    await this.transaction.recover(request.parent);
    return commitFiles(this.options, this.transaction, request);
  }

  /** What a snapshot has at these paths. It reads only the folders above them. */
  async entriesAt({ tree }: Snapshot, paths: readonly string[]): Promise<Map<string, TreeEntry>> {
    const entries = await this.options.store.trees.find(tree, paths.map(toRawPath));
    return new Map([...entries].map(([file, entry]) => [readablePath(file), entry]));
  }

  /** Makes the files match `to`, given that `from` is a whole snapshot just taken. */
  async moveTo(move: { from: Snapshot; to: Snapshot; baseCommit: string }): Promise<void> {
    await this.transaction.recover(move.from);
    await moveFiles(this.options, this.server, this.transaction, move);
    if ((await readTextIfPresent(this.baseFile)) !== move.baseCommit) await this.setBase(move.baseCommit);
  }

  /** Makes the last `commitFiles` or `moveTo` final. */
  settle(): Promise<void> {
    return this.transaction.settle();
  }

  /** What the whole snapshot just taken left out: what is ignored, excluded or oversized. */
  unrecordedPaths(): Promise<string[]> {
    const git = this.server.in(this.directory);
    return git.fields(['ls-files', '-z', '--others', '--directory', '--no-empty-directory']);
  }

  /** The submodules of the whole snapshot just taken that have files, which no snapshot records. */
  async filledSubmodules(): Promise<string[]> {
    const folders: string[] = [];
    for (const entry of await this.server.in(this.directory).fields(['ls-files', '-z', '--stage'])) {
      const folder = entry.slice(entry.indexOf('\t') + 1);
      if (entry.startsWith('160000') && !(await isEmptyOrMissing(path.join(this.directory, folder))))
        folders.push(folder);
    }
    return folders;
  }

  /** Where its own `.git` has work that neither the whole snapshot just taken nor an earlier one holds. */
  gitOnlyWork(): Promise<string[]> {
    return gitOnlyWork(this.options.store, this.disposable, this.options.baseCommit);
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

  private async reconcile(prepared?: PreparedCheckout): Promise<void> {
    const { checkpoint, baseCommit } = this.options;
    const [isUsable, knownBase] = await Promise.all([
      this.disposable.isUsable(),
      readTextIfPresent(this.baseFile),
    ]);
    const isMissing = !isUsable && (await isEmptyOrMissing(this.directory));
    if (isMissing) await this.build(prepared);
    else await this.transaction.recover(checkpoint);
    if (!isUsable || knownBase !== baseCommit) await this.setBase(baseCommit);
    if (isMissing) prepared?.prepare(checkpoint.tree, await this.server.fileCount());
  }

  private async build(prepared?: PreparedCheckout): Promise<void> {
    const { checkpoint, subdirectory } = this.options;
    await this.transaction.settle();
    await removeAll(this.partialDirectory);
    await this.server.create();
    await this.server.discardIndex();
    const claimed = await prepared?.claim({
      directory: this.partialDirectory,
      indexFile: this.server.indexFile,
    });
    if (!claimed) await this.server.checkOut(checkpoint.tree, this.partialDirectory);
    else if (claimed !== checkpoint.tree) await this.server.overwrite(checkpoint.tree, this.partialDirectory);
    await mkdir(path.join(this.partialDirectory, subdirectory), { recursive: true });
    await mkdir(path.dirname(this.directory), { recursive: true });
    await rename(this.partialDirectory, this.directory);
  }

  private async setBase(baseCommit: string): Promise<void> {
    await rm(this.baseFile, { force: true });
    await this.server.create();
    await this.disposable.reset(baseCommit);
    await writeFile(this.baseFile, baseCommit);
  }
}
