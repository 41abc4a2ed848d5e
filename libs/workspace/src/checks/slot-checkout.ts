import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { removeAll } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import type { Git, Store } from '../git';
import { isolatedGit, writeGitDirectory } from '../git/isolation';

export const CHECKOUT_FOLDER = 'checkout';
export const INDEX_FILE = 'index';

/** A slot's tracked files. Commands get a `.git` to play with; we use the store and an index kept outside. */
export class SlotCheckout {
  readonly root: string;
  private readonly index: string;
  private readonly git: Git;

  constructor(
    private readonly store: Store,
    slotDirectory: string,
  ) {
    this.root = join(slotDirectory, CHECKOUT_FOLDER);
    this.index = join(slotDirectory, INDEX_FILE);
    this.git = isolatedGit(this.root, {
      GIT_DIR: store.directory,
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: this.index,
    });
  }

  /** Puts the tracked files at `tree`, staged on top of `baseCommit` in a new `.git`. */
  async reset(tree: string, baseCommit: string): Promise<void> {
    const gitDirectory = join(this.root, '.git');
    await removeAll(gitDirectory);
    await this.git.bytes(['read-tree', '-u', '--reset', tree]);
    const shallow = await readTextIfPresent(join(this.store.directory, 'shallow'));
    await writeGitDirectory(gitDirectory, {
      objectFormat: this.store.objects.format,
      bare: false,
      files: {
        'objects/info/alternates': `${this.store.objects.directory}\n`,
        'refs/heads/session': `${baseCommit}\n`,
        ...(shallow === null ? {} : { shallow }),
      },
    });
    // By the index's own time, git knows which files may have changed within the second.
    await cp(this.index, join(gitDirectory, 'index'), { preserveTimestamps: true });
  }

  /** The paths in the index of the commands' `.git`. None if they destroyed it. */
  async stagedPaths(): Promise<string[]> {
    const env = { GIT_INDEX_FILE: join(this.root, '.git/index') };
    const isFile = (await statIfPresent(env.GIT_INDEX_FILE))?.isFile();
    return isFile ? this.git.fields(['ls-files', '-z'], { env }).catch(() => []) : [];
  }

  /** Stores the tracked files as they are now, together with `newFiles`. */
  async writeTree(newFiles: readonly string[]): Promise<string> {
    await this.git.bytes(['add', '--update']);
    if (newFiles.length > 0) {
      const input = newFiles.map((path) => `${path}\0`).join('');
      await this.git.bytes(['update-index', '--add', '--replace', '-z', '--stdin'], { input });
    }
    return this.git.text(['write-tree']);
  }
}
