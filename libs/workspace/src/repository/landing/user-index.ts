import type { Stats } from 'node:fs';
import { copyFile, link, rename, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, statIfPresent } from '../../files/if-present';
import type { Git } from '../../git';
import { readLineOrNull } from '../files';
import { userGit } from '../user-git';
import type { Worktree } from '../worktrees';
import type { Landing } from './landing';

/**
 * The index of one of the user's checkouts, during one landing. Git works on a draft copy, so the real
 * lock is needed only while files change. That lock holds the landing's name, which proves whose it is.
 */
export class UserIndex {
  /** Runs in the checkout, on the draft. */
  readonly git: Git;
  readonly lockFile: string;
  private readonly file: string;
  private readonly draftFile: string;
  private readonly claimFile: string;
  private readonly claim: string;
  private copied: Stats | null = null;

  constructor({ directory, gitDirectory }: Worktree, { from, to }: Landing) {
    this.file = path.join(gitDirectory, 'index');
    this.lockFile = `${this.file}.lock`;
    this.draftFile = path.join(gitDirectory, `countersign-${to}.index`);
    this.claimFile = path.join(gitDirectory, `countersign-${to}.claim`);
    this.claim = `Countersign is landing ${from}..${to}`;
    this.git = userGit(directory, { GIT_INDEX_FILE: this.draftFile });
  }

  async draft(): Promise<void> {
    await this.discardDraft();
    this.copied = await statIfPresent(this.file);
    if (!this.copied) return;
    await copyFile(this.file, this.draftFile);
    // Git rereads files that are as new as the index. A later time would hide an edit made in that moment.
    await utimes(this.draftFile, this.copied.atime, Math.floor(this.copied.mtimeMs / 1000));
  }

  /** False when someone else holds the lock. */
  async lock(): Promise<boolean> {
    if (await this.isLockOurs()) return true;
    if (await statIfPresent(this.lockFile)) return false;
    if (!(await this.claimedAt())) await writeFile(this.claimFile, this.claim, { flush: true });
    try {
      // A link appears with its content, so no crash leaves a lock without our name. Some file systems have none.
      await link(this.claimFile, this.lockFile).catch(() =>
        writeFile(this.lockFile, this.claim, { flag: 'wx' }),
      );
      return true;
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false;
      throw error;
    }
  }

  async changedSinceDraft(): Promise<boolean> {
    const now = await statIfPresent(this.file);
    return (['ino', 'size', 'mtimeMs', 'ctimeMs'] as const).some((key) => now?.[key] !== this.copied?.[key]);
  }

  /** Makes the draft the user's index. The lock stays. */
  async publish(): Promise<void> {
    await rename(this.draftFile, this.file);
  }

  /** When this landing began to change the checkout. It outlives a lock that the user removed by hand. */
  async claimedAt(): Promise<number | null> {
    const isWhole = (await readLineOrNull(this.claimFile)) === this.claim;
    return isWhole ? ((await statIfPresent(this.claimFile))?.mtimeMs ?? null) : null;
  }

  /** Removes all that this landing put in the git-dir, and nothing else. */
  async release(): Promise<void> {
    if (await this.isLockOurs()) await rm(this.lockFile, { force: true });
    await this.discardDraft();
    await rm(this.claimFile, { force: true });
  }

  private async isLockOurs(): Promise<boolean> {
    return (await readLineOrNull(this.lockFile)) === this.claim;
  }

  private async discardDraft(): Promise<void> {
    await Promise.all([this.draftFile, `${this.draftFile}.lock`].map((file) => rm(file, { force: true })));
  }
}
