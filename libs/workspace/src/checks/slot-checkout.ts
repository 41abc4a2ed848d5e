import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { CountersignError, describeLeftOut } from '@countersign/core';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { Store } from '../git';
import { readablePath } from '../git/raw-path';
import { differences } from '../git/trees';
import { MachineFault } from '../sandbox/machine-fault';
import { prepareOwnGit } from '../workspaces/own-git';
import { Scan } from '../workspaces/scan';
import { type Place, ServerGit } from '../workspaces/server-git';
import { fillSubmodules } from '../workspaces/submodules/fill';
import { otherBranches, refsAtBase, WatchedBranches } from './watched-branches';

export const CHECKOUT_FOLDER = 'checkout';
/** The server's own git-dir and index. */
export const INDEX_FILE = 'index';

/** A slot's tracked files, as the user's checkout would hold them. Commands get a `.git` to play with. */
export class SlotCheckout {
  readonly root: string;
  private readonly stateDirectory: string;
  private place: Place | undefined;
  private branches: WatchedBranches | undefined;

  constructor(
    private readonly store: Store,
    slotDirectory: string,
  ) {
    this.root = join(slotDirectory, CHECKOUT_FOLDER);
    this.stateDirectory = join(slotDirectory, INDEX_FILE);
  }

  /**
   * Puts the tracked files at `tree`, staged on top of `baseCommit` in a new `.git`, in which `branch` is checked
   * out.
   */
  reset(tree: string, baseCommit: string, branch = 'session'): Promise<void> {
    // A purge empties the caches that the files come from.
    return this.store.access.shared(() => this.fill(tree, baseCommit, branch));
  }

  private async fill(tree: string, baseCommit: string, branch: string): Promise<void> {
    const { store, root, stateDirectory } = this;
    const gitDirectory = join(root, '.git');
    await removeAll(gitDirectory);
    this.place = { store, stateDirectory, baseCommit, directory: root };
    const server = await ServerGit.open(this.place);
    await requireFilters(server, tree);
    await server.create();
    const [refs] = await Promise.all([
      store.mirror.refs({ asksRemote: true }),
      server.overwrite(tree, root, 'EXACT'),
    ]);
    await fillSubmodules(server, { tree, root, strictness: 'EXACT' });
    const shown = new Map([...refs, ...refsAtBase(refs, branch).map((ref) => [ref, baseCommit] as const)]);
    const head = { branch, commit: baseCommit };
    await rename(await prepareOwnGit(server, { head, refs: shown }), gitDirectory);
    this.branches = await WatchedBranches.write(gitDirectory, otherBranches(refs, branch));
  }

  /** Whether a command has looked where another branch stands, since the last `reset`. */
  async hasReadBranches(): Promise<boolean> {
    return (await this.branches?.wereRead()) ?? false;
  }

  /** The paths in the index of the commands' `.git`. None if they destroyed it. */
  async stagedPaths(): Promise<string[]> {
    const env = { GIT_INDEX_FILE: join(this.root, '.git/index') };
    const isFile = (await statIfPresent(env.GIT_INDEX_FILE))?.isFile();
    return isFile ? this.store.git.fields(['ls-files', '-z'], { env }).catch(() => []) : [];
  }

  /** Stores the tracked files as they are now, together with `newFiles`. Call `reset` first. */
  async writeTree(newFiles: readonly string[]): Promise<string> {
    if (!this.place) throw new Error(`Nothing is checked out in ${this.root}.`);
    const scan = new Scan(await ServerGit.open(this.place), {
      isWanted: () => true,
      maxNewFileBytes: Infinity,
    });
    const { tree, leftOut } = await scan.ofTracked(newFiles);
    const [refused] = describeLeftOut(leftOut, 'BLOCKS');
    if (refused) throw new CountersignError('CONFLICT', `${refused.message} ${refused.nextAction}`);
    return tree;
  }
}

/** A machine without a filter may check other work, as a locked clone can, but not a change to that filter's files. */
async function requireFilters({ conversion, place }: ServerGit, tree: string): Promise<void> {
  const missing = conversion.filters.filter((name) => !conversion.isDefined('filter', name));
  if (missing.length === 0) return;
  const changed = (await differences(place.store.git, place.baseCommit, tree)).filter(({ after }) => after);
  for (const [file, { filter = '' }] of await conversion.attributesOf(changed.map(({ path }) => path))) {
    if (!missing.includes(filter)) continue;
    throw new MachineFault(
      `${readablePath(file)} goes through the filter ${filter}, which is not set up on this machine. Set it up in git's configuration, with its key.`,
    );
  }
}
