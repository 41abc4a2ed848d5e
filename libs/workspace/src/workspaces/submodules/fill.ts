import { mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { isEmptyOrMissing, removeAll } from '../../files/folders';
import type { Strictness } from '../../git/conversion';
import { toRawPath } from '../../git/raw-path';
import type { Setting } from '../../git/user-config';
import { MachineFault } from '../../sandbox/machine-fault';
import { isRealFolder } from '../disk';
import { prepareOwnGit } from '../own-git';
import type { ServerGit } from '../server-git';
import { withoutCredentials } from '../shared-config';
import { submodulesOf } from './declarations';
import { Submodule } from './submodule';

/** A remote that does not answer must not hold up every checkout. */
const outOfReach = new LRUCache<string, true>({ max: 1000, ttl: 5 * 60_000 });

interface Filling {
  readonly tree: string;
  /** Where the checkout is now. */
  readonly root: string;
  readonly strictness: Strictness;
  /** Default: all. */
  readonly only?: ReadonlySet<string>;
}

/** Does what `git submodule update --init --recursive` would, in folders that hold no one's work. */
export async function fillSubmodules(
  server: ServerGit,
  { tree, root, strictness, only }: Filling,
): Promise<void> {
  const wanted = await submodulesOf(server.place.store, tree);
  if (wanted.size === 0) return;
  const open = await Submodule.opener(server);
  for (const [folder, declared] of wanted) {
    if (only?.has(folder) === false || !(await isRealFolder(root, toRawPath(folder)))) continue;
    const submodule = await open(folder, declared);
    const { commit } = declared;
    // The user's own checkout does without one that they have never initialised.
    const isNeeded =
      submodule.trusted?.commit !== commit || submodule.trusted.clone !== null || server.source.url !== null;
    const key = `${submodule.url ?? ''} ${commit}`;
    if (!submodule.isSwitchedOff && (isNeeded || !outOfReach.has(key))) {
      if (await submodule.obtain(commit)) {
        await fill(submodule, root, commit, strictness);
        continue;
      }
      if (isNeeded && strictness === 'EXACT') throw notToBeHad(submodule, declared.name, commit);
      outOfReach.set(key, true);
    }
    await removeAll(path.join(root, folder));
    await mkdir(path.join(root, folder));
  }
}

async function fill(
  submodule: Submodule,
  root: string,
  commit: string,
  strictness: Strictness,
): Promise<void> {
  const server = await submodule.open(root);
  const { directory } = server.place;
  if (await isEmptyOrMissing(directory)) await server.discardIndex();
  await removeAll(path.join(directory, '.git'));
  await server.overwrite(commit, directory, strictness);
  await fillSubmodules(server, { tree: commit, root: directory, strictness });
  const remote: Setting[] = [
    ['remote.origin.url', withoutCredentials(submodule.url ?? '')],
    ['remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*'],
  ];
  const fresh = await prepareOwnGit(server, {
    head: { branch: null, commit },
    refs: await submodule.refs(),
    settings: submodule.url === null || submodule.trusted?.clone ? [] : remote,
  });
  await rename(fresh, path.join(directory, '.git'));
}

function notToBeHad({ path: folder, url }: Submodule, name: string, commit: string): MachineFault {
  return new MachineFault(
    `The submodule ${folder} needs commit ${commit.slice(0, 8)}, which could not be fetched from ` +
      `${withoutCredentials(url ?? 'anywhere')}. Make \`git submodule update --init\` work on this machine, ` +
      `or leave it empty with \`git config --global submodule.${name}.active false\`.`,
  );
}
