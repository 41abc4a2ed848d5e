import { copyFile, mkdir, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { readTextIfPresent, statIfPresent } from '../files/if-present';
import { checkAttributes, nameIn } from '../git/attributes';
import { writeGitDirectory } from '../git/isolation';
import { rawInput } from '../git/raw-path';
import type { Setting } from '../git/user-config';
import { listIndex } from './index-edits';
import type { ServerGit } from './server-git';
import { configText, sharedSettings } from './shared-config';

/** Relative, since a sandbox shows the checkout at another path. */
const GLOBAL_ATTRIBUTES: Setting = ['core.attributesfile', '.git/info/global-attributes'];

interface OwnGit {
  /** A null branch leaves HEAD detached. */
  readonly head: { readonly branch: string | null; readonly commit: string };
  /** What its index holds. Default: what the server's does. */
  readonly staged?: string;
  readonly refs: ReadonlyMap<string, string>;
  readonly settings?: readonly Setting[];
  readonly ignored?: readonly string[];
}

/**
 * Makes a `.git` for commands to use, in which the repository looks as the user's does: history, refs and
 * configuration. It is made in the state directory, for the caller to rename into place.
 */
export async function prepareOwnGit(server: ServerGit, own: OwnGit): Promise<string> {
  const { store, stateDirectory } = server.place;
  const { config } = server.conversion;
  const { branch, commit } = own.head;
  const fresh = path.join(stateDirectory, 'disposable');
  await removeAll(fresh);
  const headRef = `refs/heads/${branch ?? ''}`;
  const clashes = (ref: string): boolean =>
    `${ref}/`.startsWith(`${headRef}/`) || headRef.startsWith(`${ref}/`);
  const shallow = await readTextIfPresent(path.join(store.directory, 'shallow'));
  await writeGitDirectory(fresh, {
    objectFormat: store.objects.format,
    bare: false,
    config: configText([
      ['submodule.active', '.'],
      ...sharedSettings(config),
      ['gc.auto', '0'],
      ...(config.rules.globalAttributes ? [GLOBAL_ATTRIBUTES] : []),
      ...(own.settings ?? []),
    ]),
    files: {
      HEAD: branch === null ? `${commit}\n` : `ref: ${headRef}\n`,
      'packed-refs': [...own.refs].map(([ref, id]) => (clashes(ref) ? '' : `${id} ${ref}\n`)).join(''),
      'objects/info/alternates': `${store.objects.directory}\n`,
      'info/attributes': config.rules.localAttributes,
      'info/global-attributes': config.rules.globalAttributes,
      'info/exclude': [config.rules.ignored, ...(own.ignored ?? []), ''].join('\n'),
      ...(shallow !== null && { shallow }),
    },
  });
  if (branch !== null) {
    await mkdir(path.dirname(path.join(fresh, headRef)), { recursive: true });
    await writeFile(path.join(fresh, headRef), `${commit}\n`);
  }

  // The server's index spares the first `git status` from reading every file. Its own time must come along:
  // from that, git tells which entries are too recent to trust.
  const index = path.join(fresh, 'index');
  const known = await statIfPresent(server.indexFile);
  if (known) {
    await copyFile(server.indexFile, index);
    await utimes(index, known.atime, known.mtime);
  }
  if (own.staged !== undefined) await server.loadIndex(own.staged, index);
  if (server.conversion.rewrites) await hideFiltered(server, index);
  return fresh;
}

/** This `.git` has no filter but that of Git LFS, and no key. It would take each filtered file for an edited one. */
async function hideFiltered(server: ServerGit, index: string): Promise<void> {
  const git = server.in(server.place.directory, 'LENIENT', index);
  const attributes = await checkAttributes(git, [...(await listIndex(git)).keys()]);
  const filtered = [...attributes].filter(([, { filter }]) => {
    const name = nameIn(filter);
    return name !== null && name !== 'lfs' && server.conversion.isDefined('filter', name);
  });
  if (filtered.length === 0) return;
  const input = rawInput(filtered.map(([file]) => file));
  await git.bytes(['update-index', '--assume-unchanged', '-z', '--stdin'], { input });
}
