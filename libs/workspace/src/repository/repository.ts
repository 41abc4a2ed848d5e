import path from 'node:path';
import { CountersignError, normalizeRelativePath } from '@countersign/core';
import type { Git, ObjectFormat, Store } from '../git';
import { ReceiptNotes } from '../receipts/receipt-notes';
import { createCommit, type Identity, type NewCommit, readIdentity } from './commits';
import { findDefaultBranch, findRoot } from './discovery';
import { readOrNull } from './files';
import { followSubmodules } from './landing/follow-submodules';
import { land } from './landing/land';
import type { Landing, LandingResult } from './landing/landing';
import { recoverLanding } from './landing/recover';
import { type BranchUpdate, putBranch } from './put-branch';
import { commonDirectoryOf, textOrNull, tipOrNull, userGit } from './user-git';
import { checkedOutBranch, lagOf, type UpstreamLag } from './whereabouts';

export interface HooksLocation {
  /** Absolute, in the user's checkout or git-dir. It may not exist. */
  readonly directory: string;
  /** `core.hooksPath` as the user typed it. */
  readonly configuredPath: string | null;
}

/** The user's repository, under their own git configuration. Only a landing changes their files or index. */
export class Repository {
  /** `root` is the top of a checkout, or the git-dir of a bare repository. */
  protected constructor(
    readonly root: string,
    protected readonly git: Git = userGit(root),
  ) {}

  /** `subdirectory` leads from the root to `folder`, and is empty at the root. */
  static async discover(folder: string): Promise<{ repository: Repository; subdirectory: string }> {
    const { root, subdirectory } = await findRoot(folder);
    return { repository: new Repository(root), subdirectory };
  }

  static at(root: string): Repository {
    return new Repository(path.resolve(root));
  }

  /** The git-dir that all of the repository's worktrees share. */
  commonDirectory(): Promise<string> {
    return commonDirectoryOf(this.git);
  }

  async objectFormat(): Promise<ObjectFormat> {
    return (await this.git.text(['rev-parse', '--show-object-format'])) === 'sha256' ? 'sha256' : 'sha1';
  }

  /** The branch that is checked out, even before its first commit. On a detached HEAD, the main one. */
  defaultBranch(): Promise<string> {
    return findDefaultBranch(this.git);
  }

  checkedOutBranch(): Promise<string | null> {
    return checkedOutBranch(this.git);
  }

  lagOf(branch: string): Promise<UpstreamLag | null> {
    return lagOf(this.git, branch);
  }

  async head(branch: string): Promise<string> {
    const tip = await tipOrNull(this.git, branch);
    if (tip !== null) return tip;
    throw new CountersignError(
      'NOT_FOUND',
      `${this.root} has no commit on a branch named ${branch}. Make a first commit on it ` +
        '(`git commit --allow-empty -m Start`), or choose another target branch.',
    );
  }

  /** Copies a commit of one of its branches into the store, for good. */
  copyCommit(store: Store, commit: string): Promise<void> {
    return store.fetchCommit(this.root, commit);
  }

  /** Gives a store back those of its lost objects that this repository has. */
  async restoreObjects(store: Store, ids: readonly string[]): Promise<void> {
    const call = { input: ids.map((id) => `${id}\n`).join(''), env: { GIT_NO_LAZY_FETCH: '1' } };
    const answers = await this.git.text(['cat-file', '--batch-check=%(objectname)'], call);
    const input = answers.replace(/^.* missing$\n?/gm, '').trim();
    if (input)
      await store.unpack(await this.git.bytes(['pack-objects', '-q', '--stdout'], { input: `${input}\n` }));
  }

  receipts(): Promise<ReceiptNotes> {
    return Promise.resolve(new ReceiptNotes(this.root));
  }

  /** Calls on one repository must take turns: git does not guard the notes against a lost update. */
  async writeReceipt(commit: string, envelope: string): Promise<void> {
    await (await this.receipts()).write(commit, envelope);
  }

  originUrl(): Promise<string | null> {
    return textOrNull(this.git, ['config', 'remote.origin.url']);
  }

  identity(): Promise<Identity | null> {
    return readIdentity(this.git);
  }

  /** A file as it is in the user's checkout, committed or not. `file` is relative to the root. */
  async readWorkingFile(file: string): Promise<Buffer | null> {
    const content = await readOrNull(path.join(this.root, normalizeRelativePath(file)));
    const isBare = content && (await this.git.text(['rev-parse', '--is-bare-repository'])) === 'true';
    return isBare ? null : content;
  }

  async hooks(): Promise<HooksLocation> {
    const directory = await this.git.text(['rev-parse', '--git-path', 'hooks']);
    // Every look at a gate asks, so the usual place is spared a second command.
    const isUsual = directory === '.git/hooks';
    const configuredPath = isUsual ? null : await textOrNull(this.git, ['config', 'core.hooksPath']);
    return { directory: path.resolve(this.root, directory), configuredPath };
  }

  /** Commits a tree of the store as the user, signed if they sign. Both repositories get it; no ref moves. */
  createCommit(commit: NewCommit): Promise<string> {
    return createCommit(this.git, commit);
  }

  /** Sets one of Countersign's own branches by compare-and-swap. */
  putBranch(update: BranchUpdate): Promise<void> {
    return putBranch(this.git, update);
  }

  /** The only way a target branch moves. Record the intent first, and call `recoverLanding` after a crash or throw. */
  land(landing: Landing): Promise<LandingResult> {
    return land(this.git, landing);
  }

  /** Call it after a landing. It never fails, since the branch has moved either way. */
  async followSubmodules(store: Store, landing: Landing): Promise<void> {
    await followSubmodules(this.git, store, landing).catch(() => undefined);
  }

  /** Finds out how an interrupted landing ended. If it did not land, puts the user's files and index back. */
  recoverLanding(landing: Landing): Promise<'landed' | 'not-landed'> {
    return recoverLanding(this.git, landing);
  }
}
