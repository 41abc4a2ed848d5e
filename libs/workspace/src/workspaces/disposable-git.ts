import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import { COUNTERSIGN_IDENTITY } from '../git/isolation';
import { GitFolder } from './git-folder';
import { prepareOwnGit } from './own-git';
import type { ServerGit } from './server-git';
import type { WorkspaceOptions } from './types';

const FOLDERS = ['.', 'objects', 'objects/info', 'refs', 'refs/heads'];
const BRANCH = 'session';
/** The target's name leads here, so that a change of base writes no path that an agent could have made a link. */
const BASE_REF = 'refs/base';
/** What a change of base replaces. An agent's own branches, stashes and settings stay. */
const BASE_FILES = ['shallow', 'index', `refs/heads/${BRANCH}`, BASE_REF, 'HEAD'];
const HEAD = /^(?:ref: refs\/|[0-9a-f]{40})/;

/**
 * The workspace's own `.git`, there for agents and people. The server never runs git with it: its parts are
 * made in the state directory and renamed into place.
 */
export class DisposableGit extends GitFolder {
  constructor(private readonly options: WorkspaceOptions) {
    super(path.join(options.directory, '.git'));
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

  /** Puts HEAD and the index at the server's base. A `.git` that is missing or broken is replaced whole. */
  async reset(server: ServerGit): Promise<void> {
    const isUsable = await this.isUsable();
    const fresh = await this.prepare(server, isUsable);
    if (!isUsable) {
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

  private async prepare(server: ServerGit, keepsRefs: boolean): Promise<string> {
    const { store, subdirectory, excluded, targetBranch } = this.options;
    const { baseCommit } = server.place;
    const { name, email } = this.options.identity ?? COUNTERSIGN_IDENTITY;
    const refs = keepsRefs ? [] : await store.mirror.refs({ asksRemote: false });
    const fresh = await prepareOwnGit(server, {
      head: { branch: BRANCH, commit: baseCommit },
      staged: baseCommit,
      // The user's other branches would only grow old here.
      refs: new Map([...refs].filter(([ref]) => !ref.startsWith('refs/heads/'))),
      settings: [
        ['user.name', name],
        ['user.email', email],
      ],
      ignored: excluded.map((pattern) => path.posix.join('/', subdirectory, pattern)),
    });
    if (targetBranch !== undefined && targetBranch.split('/')[0] !== BRANCH) {
      const target = path.join(fresh, 'refs/heads', targetBranch);
      await mkdir(path.dirname(target), { recursive: true });
      await writeFile(target, `ref: ${BASE_REF}\n`);
      await writeFile(path.join(fresh, BASE_REF), `${baseCommit}\n`);
    }
    return fresh;
  }
}
