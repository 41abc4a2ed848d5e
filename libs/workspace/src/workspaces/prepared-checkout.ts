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
  /** Null when there is nothing to take. */
  readonly made: Promise<ServerGit | null>;
  readonly hurry: AbortController;
}

/**
 * One new checkout, made ahead of the workspace that it will become. Only this object knows that it is
 * complete, so what a crash leaves behind is never used.
 */
export class PreparedCheckout {
  private readonly files: string;
  private next: Preparation | null = null;
  /** Whatever uses the folder waits for this. It never rejects. */
  private inUse: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: PreparationOptions) {
    this.files = path.join(options.directory, 'files');
  }

  /** Begins in the background, unless one is there already. */
  prepare(baseCommit: string, fileCount: number): void {
    if (this.next || fileCount < this.options.minFiles) return;
    const hurry = new AbortController();
    this.next = { hurry, made: this.inTurn(() => this.checkOut(baseCommit, hurry.signal)) };
  }

  /** Resolves once nothing is being made or removed. */
  async idle(): Promise<void> {
    await this.inUse;
  }

  /** Moves the files and their index away for good, and returns their commit. Null when there are none. */
  async claim(server: ServerGit, directory: string): Promise<string | null> {
    const preparation = this.take();
    if (!preparation) return null;
    return this.inTurn(async () => {
      const made = await preparation.made;
      if (made === null) return null;
      await server.remember('checked-out', await made.remembered('checked-out'));
      await rename(made.indexFile, server.indexFile);
      await rename(this.files, directory);
      return made.place.baseCommit;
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

  private async checkOut(baseCommit: string, hurry: AbortSignal): Promise<ServerGit | null> {
    const wait = (ms: number): Promise<boolean> => sleep(ms, true, { signal: hurry }).catch(() => false);
    if (!(await wait(HEAD_START_MS))) return null;
    const { store, directory: stateDirectory } = this.options;
    await removeAll(stateDirectory);
    const server = await ServerGit.open({ store, baseCommit, stateDirectory, directory: this.files });
    await server.create();
    await server.checkOut(baseCommit, this.files);
    if (await wait(AGEING_MS)) await server.loadIndex(baseCommit);
    return server;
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
