import { readdir } from 'node:fs/promises';
import { nullWhenMissing } from '../files/if-present';
import { pathOnDisk, type RawPath, readablePath } from '../git/raw-path';

/**
 * The tracked files that are now on disk under one of the `untracked` names, in another case. Where the file
 * system ignores case, git still finds them under the old name, and only a listing shows that it is gone.
 */
export async function respelled(
  root: string,
  tracked: Iterable<RawPath>,
  untracked: readonly RawPath[],
): Promise<RawPath[]> {
  const folded = (file: RawPath): string => readablePath(file).normalize().toLowerCase();
  const taken = new Set(untracked.map(folded));
  const listings = new Map<RawPath, Set<string>>();
  const isListed = async (folder: RawPath, name: RawPath): Promise<boolean> => {
    const names =
      listings.get(folder) ??
      new Set(
        ((await readdir(pathOnDisk(root, folder)).catch(nullWhenMissing)) ?? []).map((one) =>
          one.normalize(),
        ),
      );
    listings.set(folder, names);
    return names.has(readablePath(name).normalize());
  };

  const gone: RawPath[] = [];
  for (const file of tracked) {
    if (!taken.has(folded(file))) continue;
    const parts = file.split('/');
    for (const [depth, name] of parts.entries()) {
      if (await isListed(parts.slice(0, depth).join('/'), name)) continue;
      gone.push(file);
      break;
    }
  }
  return gone;
}
