import type { Git } from './git';

/** The signature and the version come before the count of objects. */
const COUNT_OFFSET = 8;
/** Below this many objects, git's own fetch also prefers loose ones to a pack. */
const UNPACK_LIMIT = 100;

/** The objects that `tip` adds to the `known` commits. Null when there are none. */
export async function packOf(git: Git, tip: string, known: readonly string[]): Promise<Buffer | null> {
  if (known.includes(tip)) return null;
  // Git leaves out a commit's files only when it meets that commit as a parent, and a tree has none.
  const exclusions = [...new Set(known)].flatMap((commit) => [`^${commit}`, `^${commit}^{tree}`]);
  const pack = await git.bytes(['pack-objects', '--quiet', '--stdout', '--revs', '--delta-base-offset'], {
    input: `${[tip, ...exclusions].join('\n')}\n`,
  });
  return pack.readUInt32BE(COUNT_OFFSET) === 0 ? null : pack;
}

/** The git command that takes this pack on its standard input. */
export function receiverOf(pack: Buffer): string[] {
  return pack.readUInt32BE(COUNT_OFFSET) < UNPACK_LIMIT
    ? ['unpack-objects', '-q']
    : ['index-pack', '--stdin'];
}
