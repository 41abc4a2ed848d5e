import { rm } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import { baseRef, type Store } from '../git';
import { DAMAGED } from './damage';
import { asLines, filesOfPack, idsInPack, objectFiles } from './object-files';

/** Folders in a store whose content is made again when it is needed, or is of no use. */
const CACHES = ['lfs', 'base-files', DAMAGED];
const LIST = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing'];

export interface Purge {
  /** `isNamed`: a row still names the ref's object. */
  dropsRef(ref: string, isNamed: boolean): boolean;
  /** The objects that rows name. They stay, with or without a ref. It is asked while no one else writes. */
  named(): Promise<string[]>;
  /**
   * When the oldest work began that may write without `store.access`, such as a check. What is newer stays,
   * unless a dropped ref led to it.
   */
  spareSince(): number;
}

/** Drops refs, and removes from the disk every object that nothing leads to any more. Not while it is being packed. */
export async function purge(store: Store, request: Purge): Promise<void> {
  // The user's history is most of a store, and can be listed while work goes on.
  const bases = [...(await store.refs())]
    .filter(([ref, object]) => ref === baseRef(object) && !request.dropsRef(ref, false))
    .map(([, object]) => object);
  const live = new Set(await reachable(store, bases, []));

  await store.access.alone(async () => {
    const named = new Set(await request.named());
    const refs = Map.groupBy(await store.refs(), ([ref, object]) => request.dropsRef(ref, named.has(object)));
    const tips = (dropped: boolean): string[] => (refs.get(dropped) ?? []).map(([, object]) => object);
    for (const id of await reachable(store, [...tips(false), ...named], bases)) live.add(id);
    const erased = new Set(await reachable(store, tips(true), bases));
    const input = asLines((refs.get(true) ?? []).map(([ref]) => `delete ${ref}`));
    await store.git.bytes(['update-ref', '--no-deref', '--stdin'], { input });

    const spareSince = request.spareSince();
    await removeObjects(store, spareSince, (id, isNew) => live.has(id) || (isNew && !erased.has(id)));
    for (const cache of CACHES) await removeAll(path.join(store.directory, cache));
  });
}

/** What the roots lead to, apart from most of what the bases do. A commit that damage took ends only its own line. */
async function reachable(
  store: Store,
  roots: readonly string[],
  bases: readonly string[],
): Promise<string[]> {
  const exclusions = bases.map((base) => `^${base}`);
  const walk = await store.git.attempt([...LIST, '--stdin'], { input: asLines([...roots, ...exclusions]) });
  if (walk.exitCode === 0) return walk.stdout.toString().split('\n');
  const ids = new Set<string>();
  const commits = new Set<string>();
  for (let next = [...new Set(roots)]; next.length > 0;) {
    for (const id of next) commits.add(id);
    const input = asLines(next);
    for (const id of (await store.git.text([...LIST, '--no-walk', '--stdin'], { input })).split('\n'))
      ids.add(id);
    const parents = await store.git.text(
      ['rev-list', '--ignore-missing', '--no-walk', '--format=%P', '--stdin'],
      { input },
    );
    next = [...new Set(parents.match(/[0-9a-f]{40,64}/g))].filter(
      (id) => !commits.has(id) && !bases.includes(id),
    );
  }
  return [...ids];
}

async function removeObjects(
  store: Store,
  spareSince: number,
  stays: (id: string, isNew: boolean) => boolean,
): Promise<void> {
  const isNew = async (file: string): Promise<boolean> =>
    ((await statIfPresent(file))?.mtimeMs ?? 0) >= spareSince;
  const { loose, packs, drafts } = await objectFiles(store);
  for (const pack of packs) {
    const [ids, isNewPack] = [await idsInPack(store, pack), await isNew(pack)];
    const staying = ids.filter((id) => stays(id, isNewPack));
    if (staying.length === ids.length) continue;
    if (staying.length > 0) {
      const args = ['pack-objects', '--quiet', '--delta-base-offset', path.join(path.dirname(pack), 'pack')];
      await store.git.bytes(args, { input: asLines(staying) });
    }
    for (const file of filesOfPack(pack)) await rm(file, { force: true });
  }
  for (const [id, file] of loose) if (!stays(id, await isNew(file))) await rm(file, { force: true });
  for (const draft of drafts) if (!(await isNew(draft))) await removeAll(draft);
}
