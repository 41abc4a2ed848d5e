import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { resolveInside } from '@countersign/workspace';

/**
 * The paths, and what they really reach: the target of a link, and with `deep` all that a folder holds.
 * Otherwise a link or a parent folder would be a way round a rule.
 */
export async function reachedPaths(
  directory: string,
  paths: readonly string[],
  deep: boolean,
): Promise<string[]> {
  const reached = new Set(paths);
  for (const name of paths) {
    // The tool itself refuses a path that cannot be resolved, and says why.
    const real = await resolveInside(directory, name).catch(() => null);
    if (real === null) continue;
    const relative = path.relative(await realpath(directory), real);
    reached.add(relative);
    const contents = deep ? await readdir(real, { recursive: true }).catch(() => []) : [];
    for (const file of contents) reached.add(path.join(relative, file));
  }
  return [...reached];
}
