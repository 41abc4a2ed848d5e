import type { Store } from '../git';

/** Loose objects may take this much room, or half of what is packed. */
const LEAST_LOOSE_KB = 256;
const MOST_LOOSE_OBJECTS = 5000;
const MOST_PACKS = 20;

/**
 * Packs what is loose, and joins packs of a like size, so a large history is not rewritten for a few edits.
 * No object is lost, whether or not a ref reaches it, and work in the store goes on meanwhile.
 */
export async function packIfDue(store: Store): Promise<boolean> {
  const report = await store.git.text(['count-objects', '-v']);
  const figure = (name: string): number => Number(new RegExp(`^${name}: (\\d+)$`, 'm').exec(report)?.[1]);
  const isDue =
    figure('size') > Math.max(LEAST_LOOSE_KB, figure('size-pack') / 2) ||
    figure('count') > MOST_LOOSE_OBJECTS ||
    figure('packs') > MOST_PACKS;
  if (!isDue) return false;
  await store.git.bytes([
    'repack',
    '-q',
    '-d',
    '-n',
    '--geometric=2',
    '--no-write-bitmap-index',
    '--threads=1',
  ]);
  // `Store.keep` takes none of git's locks.
  await store.access.alone(() => store.git.bytes(['pack-refs', '--all']));
  return true;
}
