import { rename } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeAll } from '../files/folders';
import type { Store } from '../git';
import { ServerGit } from './server-git';

/** Long enough for the session that took the last one to be answered first. */
const HEAD_START_MS = 250;
/** Git rereads every file that is from the same second as the index. */
const AGEING_MS = 1100;

export interface PreparationOptions {
  readonly store: Store;
  /** Belongs to this object alone, is out of an agent's reach, and is on the file system of the workspaces. */
  readonly directory: string;
  /** A smaller checkout is made quickly enough when it is needed. */
  readonly minFiles: number;
  /** A failure costs only time: the next workspace is checked out as if none had been prepared. */
  readonly onFailure: (error: unknown) => void;
}

interface Preparation {
  /** The tree that it holds, or null when there is nothing to take. */
  readonly tree: Promise<string | null>;
  readonly hurry: AbortController;
}

/**
 * One new checkout, made ahead of the workspace that it will become. Only this object knows that it is
 * complete, so what a crash leaves behind is never used.
 */
export class PreparedCheckout {
  private readonly files: string;
  private readonly git: ServerGit;
  private next: Preparation | null = null;
  /** Whatever uses the folder waits for this. It never rejects. */
  private inUse: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: PreparationOptions) {
    const { store, directory } = options;
    this.files = path.join(directory, 'files');
    this.git = new ServerGit({ store, directory: this.files, stateDirectory: directory });
  }

  /** Begins in the background, unless one is there already. */
  prepare(tree: string, fileCount: number): void {
    if (this.next || fileCount < this.options.minFiles) return;
    const hurry = new AbortController();
    this.next = { hurry, tree: this.inTurn(() => this.checkOut(tree, hurry.signal)) };
  }

  /** Resolves once nothing is being made or removed. */
  async idle(): Promise<void> {
    await this.inUse;
  }

  /** Moves the files and their index away for good, and returns their tree. Null when there are none. */
  async claim(to: { directory: string; indexFile: string }): Promise<string | null> {
    const preparation = this.take();
    if (!preparation) return null;
    return this.inTurn(async () => {
      const tree = await preparation.tree;
      if (tree === null) return null;
      await rename(this.git.indexFile, to.indexFile);
      await rename(this.files, to.directory);
      return tree;
    });
  }

  async discard(): Promise<void> {
    this.take();
    await this.inTurn(() => removeAll(this.options.directory));
  }

  private take(): Preparation | null {
    const { next } = this;
    this.next = null;
    next?.hurry.abort();
    return next;
  }

  private async checkOut(tree: string, hurry: AbortSignal): Promise<string | null> {
    const wait = (ms: number): Promise<boolean> => sleep(ms, true, { signal: hurry }).catch(() => false);
    if (!(await wait(HEAD_START_MS))) return null;
    await removeAll(this.options.directory);
    await this.git.create();
    await this.git.checkOut(tree, this.files);
    if (await wait(AGEING_MS)) await this.git.loadIndex(tree);
    return tree;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T | null> {
    const result = this.inUse.then(work).catch(async (error: unknown) => {
      // The cause may be a full disk, so the space is given back.
      await removeAll(this.options.directory).catch(() => undefined);
      this.options.onFailure(error);
      return null;
    });
    this.inUse = result;
    return result;
  }
}
