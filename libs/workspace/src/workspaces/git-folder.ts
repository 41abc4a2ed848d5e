import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { nullWhenMissing, statIfPresent } from '../files/if-present';
import type { Store } from '../git';
import type { GitCall } from '../git/git';
import { quote } from '../git/isolation';
import { type Difference, parseDifferences } from '../git/trees';
import { startOf } from './disk';

const OBJECT_ID = /^[0-9a-f]{40,64}/;
const PACKED_REF = /^([0-9a-f]{40,64}) (refs\/.+)$/gm;
const PEEK_BYTES = 4096;
const PACKED_REFS_BYTES = 16 * 2 ** 20;
/** An agent may have left a pipe where git expects a file. */
const TIMEOUT_MS = 60_000;

export interface Refs {
  readonly head: string | undefined;
  /** The stash, the tags and the branches that are not checked out. */
  readonly others: ReadonlyMap<string, string>;
  /** What remote branches point to. What was fetched can be fetched again. */
  readonly fetched: readonly string[];
}

/** A `.git` that an agent can write. It is only read: git never runs with its configuration. */
export class GitFolder {
  constructor(readonly directory: string) {}

  /** That of a repository inside a checkout. It may be a file that names a folder, which must be inside too. */
  static async below(root: string, folder: string): Promise<GitFolder | null> {
    const entry = path.join(folder, '.git');
    const named = /^gitdir: (.+)/.exec((await startOf(entry, PEEK_BYTES)).toString())?.[1];
    const real = await realpath(path.resolve(folder, named ?? '.git')).catch(nullWhenMissing);
    const isInside = real?.startsWith((await realpath(root)) + path.sep);
    return real && isInside && (await statIfPresent(path.join(real, 'HEAD'))) ? new GitFolder(real) : null;
  }

  /** For a command of the store's, which then reads this folder's objects and index too. */
  get borrowed(): GitCall {
    const env = {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: quote(path.join(this.directory, 'objects')),
      GIT_INDEX_FILE: path.join(this.directory, 'index'),
    };
    return { env, timeoutMs: TIMEOUT_MS };
  }

  async refs(): Promise<Refs> {
    const all = new Map<string, string>();
    const packed = await this.peek('packed-refs', PACKED_REFS_BYTES);
    for (const [, id = '', ref = ''] of packed.matchAll(PACKED_REF)) all.set(ref, id);
    for (const ref of await this.looseRefs()) {
      const [id] = OBJECT_ID.exec(await this.peek(ref)) ?? [];
      if (id !== undefined) all.set(ref, id);
    }
    const checkedOut = (await this.peek('HEAD')).replace('ref: ', '').trim();
    const isFetched = (ref: string): boolean => ref.startsWith('refs/remotes/');
    return {
      head: all.get(checkedOut) ?? OBJECT_ID.exec(checkedOut)?.[0],
      others: new Map([...all].filter(([ref]) => ref !== checkedOut && !isFetched(ref))),
      fetched: [...all].filter(([ref]) => isFetched(ref)).map(([, id]) => id),
    };
  }

  /** The refs that have a file of their own, as those do that someone has made here. */
  async looseRefs(): Promise<string[]> {
    const options = { recursive: true, withFileTypes: true } as const;
    const entries = (await readdir(path.join(this.directory, 'refs'), options).catch(nullWhenMissing)) ?? [];
    return entries
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => path.relative(this.directory, path.join(parentPath, name)));
  }

  /** How its index differs from a commit. Nothing, if it cannot be read. */
  async staged(store: Store, commit: string): Promise<Difference[]> {
    if (!(await this.peek('index')).startsWith('DIRC')) return [];
    const options = [
      '--cached',
      '-z',
      '--raw',
      '--no-renames',
      '--diff-filter=ADMT',
      '--ignore-submodules=none',
    ];
    const { exitCode, stdout } = await store.git.attempt(['diff-index', ...options, commit], this.borrowed);
    return exitCode === 0 ? parseDifferences(stdout) : [];
  }

  async peek(name: string, bytes = PEEK_BYTES): Promise<string> {
    return (await startOf(path.join(this.directory, name), bytes)).toString();
  }
}
