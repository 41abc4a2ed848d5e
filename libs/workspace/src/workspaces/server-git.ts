import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Git } from '../git';
import { isolatedGit, writeGitDirectory } from '../git/isolation';
import type { WorkspaceOptions } from './types';

type Place = Pick<WorkspaceOptions, 'store' | 'directory' | 'stateDirectory' | 'ignoreRules'>;

/** In the header of an index, after its signature and version. */
const ENTRY_COUNT = { position: 8, length: 4 };

/**
 * The server's own view of a workspace: a git-dir, index and config that no agent can reach, writing straight
 * into the store. The index is only a cache of file times, so losing it costs time and nothing else.
 */
export class ServerGit {
  readonly indexFile: string;
  private readonly gitDirectory: string;

  constructor(private readonly options: Place) {
    this.gitDirectory = path.join(options.stateDirectory, 'git');
    this.indexFile = path.join(this.gitDirectory, 'index');
  }

  create(): Promise<void> {
    return writeGitDirectory(this.gitDirectory, {
      objectFormat: this.options.store.objects.format,
      bare: false,
    });
  }

  in(workTree: string, indexFile = this.indexFile): Git {
    return isolatedGit(workTree, {
      GIT_DIR: this.gitDirectory,
      GIT_WORK_TREE: workTree,
      GIT_INDEX_FILE: indexFile,
      GIT_OBJECT_DIRECTORY: this.options.store.objects.directory,
    });
  }

  /** Fills a new folder with a tree's files. */
  async checkOut(tree: string, directory: string): Promise<void> {
    await mkdir(directory, { recursive: true });
    await this.discardIndex();
    await this.overwrite(tree, directory);
  }

  /** Makes the files that the index knows match a tree. Only for a folder that no one has worked in. */
  async overwrite(tree: string, directory: string): Promise<void> {
    await this.in(directory).bytes(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree]);
  }

  async fileCount(): Promise<number> {
    const handle = await open(this.indexFile);
    const { buffer } = await handle.read(ENTRY_COUNT).finally(() => handle.close());
    return buffer.readUInt32BE();
  }

  /** Makes an index hold a tree, keeping the times it knows of unchanged files. */
  async loadIndex(tree: string, indexFile = this.indexFile): Promise<void> {
    // In the workspace, because on writing an index git rereads the files that are as new as the old one.
    // Anywhere else, it would forget an edit of the same size that was made in that second.
    const git = this.in(this.options.directory, indexFile);
    const args = ['read-tree', '--reset', '-i', tree];
    if ((await git.attempt(args)).exitCode === 0) return;
    await this.discardIndex(indexFile);
    await git.bytes(args);
  }

  writeIgnoreRules(): Promise<void> {
    return writeFile(path.join(this.gitDirectory, 'info/exclude'), this.options.ignoreRules ?? '');
  }

  /** Calls on a workspace take turns, so a lock can only be left over from a crash. */
  async discardIndex(indexFile = this.indexFile): Promise<void> {
    await Promise.all([rm(indexFile, { force: true }), rm(`${indexFile}.lock`, { force: true })]);
  }
}
