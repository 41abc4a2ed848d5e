import { closeSync, constants, openSync, readSync } from 'node:fs';
import { copyFile, readdir, rename, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import { COUNTERSIGN_IDENTITY, writeGitDirectory } from '../git/isolation';
import type { ServerGit } from './server-git';
import type { WorkspaceOptions } from './types';

const FOLDERS = ['.', 'objects', 'objects/info', 'refs', 'refs/heads'];
/** What a change of base replaces. An agent's own branches, stashes and settings stay. */
const BASE_FILES = ['shallow', 'index', 'refs/heads/session', 'HEAD'];
const HEAD = /^(?:ref: refs\/|[0-9a-f]{40})/;
const OBJECT_ID = /^[0-9a-f]{40,64}/;
const PACKED_REF = /^([0-9a-f]{40,64}) (refs\/.+)$/gm;
const PEEK_BYTES = 4096;
const PACKED_REFS_BYTES = 16 * 2 ** 20;
/** What was fetched can be fetched again. */
const FETCHED = 'refs/remotes/';

/**
 * The workspace's own `.git`, there for agents and people. Nothing depends on what it holds, and the server
 * never runs git with it: its parts are made in the state directory and renamed into place.
 */
export class DisposableGit {
  readonly directory: string;

  constructor(
    private readonly options: WorkspaceOptions,
    private readonly server: ServerGit,
  ) {
    this.directory = path.join(options.directory, '.git');
  }

  async isUsable(): Promise<boolean> {
    const folders = await Promise.all(FOLDERS.map((name) => statIfPresent(path.join(this.directory, name))));
    if (!folders.every((stats) => stats?.isDirectory())) return false;
    const [head, index, config, alternates] = await Promise.all([
      this.peek('HEAD'),
      this.peek('index'),
      this.peek('config'),
      this.peek('objects/info/alternates'),
    ]);
    return (
      HEAD.test(head) &&
      index.startsWith('DIRC') &&
      config.includes('[core]') &&
      alternates.split('\n').includes(this.options.store.objects.directory)
    );
  }

  /** Puts HEAD and the index at the base. A `.git` that is missing or broken is replaced whole. */
  async reset(baseCommit: string): Promise<void> {
    const fresh = await this.prepare(baseCommit);
    if (!(await this.isUsable())) {
      await removeAll(this.directory);
      await rename(fresh, this.directory);
      return;
    }
    for (const name of BASE_FILES) {
      if (!(await statIfPresent(path.join(fresh, name)))) continue;
      const file = path.join(this.directory, name);
      if ((await statIfPresent(file))?.isDirectory()) await removeAll(file);
      await rename(path.join(fresh, name), file);
    }
    await removeAll(fresh);
  }

  /** What HEAD points to, and likewise the stash, the tags and the branches that are not checked out. */
  async refs(): Promise<{ head: string | undefined; others: Map<string, string> }> {
    const others = new Map<string, string>();
    const packed = await this.peek('packed-refs', PACKED_REFS_BYTES);
    for (const [, id = '', ref = ''] of packed.matchAll(PACKED_REF)) others.set(ref, id);
    const loose = await readdir(path.join(this.directory, 'refs'), { recursive: true, withFileTypes: true });
    for (const { parentPath, name } of loose) {
      const ref = path.relative(this.directory, path.join(parentPath, name));
      const [id] = OBJECT_ID.exec(await this.peek(ref)) ?? [];
      if (id !== undefined) others.set(ref, id);
    }
    const checkedOut = (await this.peek('HEAD')).replace('ref: ', '').trim();
    return {
      head: others.get(checkedOut) ?? OBJECT_ID.exec(checkedOut)?.[0],
      others: new Map([...others].filter(([ref]) => ref !== checkedOut && !ref.startsWith(FETCHED))),
    };
  }

  private async prepare(baseCommit: string): Promise<string> {
    const { store, stateDirectory, subdirectory, excluded, ignoreRules = '' } = this.options;
    const { name, email } = this.options.identity ?? COUNTERSIGN_IDENTITY;
    const fresh = path.join(stateDirectory, 'disposable');
    await removeAll(fresh);
    const copied = excluded.map((pattern) => path.posix.join('/', subdirectory, pattern));
    await writeGitDirectory(fresh, {
      objectFormat: store.objects.format,
      bare: false,
      config: `[user]\n\tname = ${quote(name)}\n\temail = ${quote(email)}\n[gc]\n\tauto = 0\n`,
      files: {
        'refs/heads/session': `${baseCommit}\n`,
        'objects/info/alternates': `${store.objects.directory}\n`,
        'info/exclude': [ignoreRules, ...copied, ''].join('\n'),
      },
    });
    const shallow = await readTextIfPresent(path.join(store.directory, 'shallow'));
    if (shallow !== null) await writeFile(path.join(fresh, 'shallow'), shallow);

    // The server's index spares the first `git status` from reading every file. Its own time must come along:
    // from that, git tells which entries are too recent to trust.
    const index = path.join(fresh, 'index');
    const known = await statIfPresent(this.server.indexFile);
    if (known) {
      await copyFile(this.server.indexFile, index);
      await utimes(index, known.atime, known.mtime);
    }
    await this.server.loadIndex(baseCommit, index);
    return fresh;
  }

  /** The start of a regular file, or '' for anything else. */
  private async peek(name: string, bytes = PEEK_BYTES): Promise<string> {
    const file = path.join(this.directory, name);
    if (!(await statIfPresent(file))?.isFile()) return '';
    // Without blocking, since an agent may have put a pipe there by now.
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const buffer = Buffer.alloc(bytes);
      return buffer.toString('utf8', 0, readSync(descriptor, buffer));
    } finally {
      closeSync(descriptor);
    }
  }
}

/** As git reads a value in its config, or a path in a list of them. */
export function quote(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', ' ')}"`;
}
