import { readlink, realpath } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, isGitDirectoryName, normalizeRelativePath } from '@countersign/core';
import { statIfPresent } from '../files/if-present';

/** The kernel gives up after as many. */
const MAX_LINKS = 40;

/**
 * The real, absolute path of `relativePath`, which need not exist. Refuses a path that leaves `directory`
 * or enters a `.git`, by its spelling or through a link.
 */
export async function resolveInside(directory: string, relativePath: string): Promise<string> {
  const pending = normalizeRelativePath(relativePath).split('/');
  const root = await realpath(directory);
  const refuse = (cause: string): CountersignError =>
    new CountersignError(
      'BAD_INPUT',
      `The path ${JSON.stringify(relativePath)} goes through a link that ${cause}. Give a path inside the project.`,
    );

  // Links are followed by hand, because realpath cannot follow one to a file that a write would create.
  let resolved = root;
  let links = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const next = path.join(resolved, name);
    if (!(await statIfPresent(next))?.isSymbolicLink()) {
      resolved = next;
      continue;
    }
    if (++links > MAX_LINKS) throw refuse('leads in a circle');
    const target = await readlink(next);
    if (path.isAbsolute(target)) resolved = path.sep;
    pending.unshift(...target.split(path.sep));
  }

  const names = path.relative(root, resolved).split(path.sep);
  if (names[0] === '..') throw refuse('leaves the project');
  if (names.some(isGitDirectoryName)) throw refuse('leads into .git');
  return resolved;
}
