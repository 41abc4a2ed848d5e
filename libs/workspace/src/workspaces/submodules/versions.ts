import path from 'node:path';
import type { Store } from '../../git';
import { inScratchFolder } from '../../git/scratch-folder';
import type { Source } from '../../git/source';
import { hasOwnFilters } from '../filtered-files';
import { ServerGit } from '../server-git';
import { submodulesOf } from './declarations';
import { Submodule } from './submodule';

/** A repository as a base has it, and as some work has changed it. */
export interface Versions {
  readonly source: Source;
  readonly baseCommit: string;
  readonly tree?: string;
}

/** The submodules of the base, at any depth, that may have filters on this machine. */
export async function submoduleVersions(
  store: Store,
  { source, baseCommit, tree }: Versions,
): Promise<Versions[]> {
  const onBase = await submodulesOf(store, baseCommit);
  if (onBase.size === 0) return [];
  const moved = [...(await submodulesOf(store, tree ?? baseCommit)).values()];
  return inScratchFolder(store, async (stateDirectory) => {
    const directory = path.join(stateDirectory, 'files');
    const open = await Submodule.opener(
      await ServerGit.open({ store, directory, stateDirectory, baseCommit, source }),
    );
    const found: Versions[] = [];
    for (const [folder, declared] of onBase) {
      const submodule = await open(folder, declared);
      const mayFilter = Boolean(submodule.trusted?.clone) || (await hasOwnFilters(submodule.source));
      if (submodule.isSwitchedOff || !mayFilter || !(await submodule.obtain(declared.commit))) continue;
      const { commit } = moved.find(({ name }) => name === declared.name) ?? declared;
      const own = {
        source: submodule.source,
        baseCommit: declared.commit,
        tree: (await submodule.obtain(commit)) ? commit : undefined,
      };
      found.push(own, ...(await submoduleVersions(store, own)));
    }
    return found;
  });
}
