import { rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { parentFolders } from '@countersign/core';
import type { Git } from '../../git';
import { obstacleTo } from './overlap';
import { isSubmodule, stagedPaths, type TreeChange, unstagedPaths } from './tree-changes';
import type { UserIndex } from './user-index';

/**
 * Undoes the part of the changes that reached a checkout, whose index the caller has locked. Only what
 * equals the landing's version is replaced, so a file that the user has edited since stays as it is.
 * It can be interrupted and run again.
 */
export async function putBack(index: UserIndex, to: string, changes: readonly TreeChange[]): Promise<void> {
  const { git } = index;
  await index.draft();
  await removeLandedFiles(git, changes);
  await restoreMissingFiles(git, changes);

  await index.draft();
  const restaged = new Set(await stagedPaths(git, to));
  const landed = changes.filter((change) => !restaged.has(change.path));
  if (landed.length === 0) return;
  await setEntries(git, landed, 'before');
  await unstagedPaths(git);
  await index.publish();
}

async function removeLandedFiles(git: Git, changes: readonly TreeChange[]): Promise<void> {
  const written = changes.filter(({ after }) => after && !isSubmodule(after));
  await git.text(['read-tree', '--empty']);
  await setEntries(git, written, 'after');
  const differing = new Set(await unstagedPaths(git));
  for (const { path: file } of written.filter((change) => !differing.has(change.path))) {
    await rm(path.join(git.directory, file), { force: true });
    for (const folder of parentFolders(file).reverse()) {
      // Fails, as it should, on a folder that holds anything.
      await rmdir(path.join(git.directory, folder)).catch(() => undefined);
    }
  }
}

async function restoreMissingFiles(git: Git, changes: readonly TreeChange[]): Promise<void> {
  const missing: TreeChange[] = [];
  for (const change of changes) {
    if (change.before && !(await obstacleTo(git.directory, change.path))) missing.push(change);
  }
  await git.text(['read-tree', '--empty']);
  await setEntries(git, missing, 'before');
  await git.text(['checkout-index', '--all']);
}

async function setEntries(git: Git, changes: readonly TreeChange[], side: 'before' | 'after'): Promise<void> {
  const records = changes.map((change) => {
    const { mode, id } = change[side] ?? { mode: '0', id: (change.before ?? change.after)?.id ?? '' };
    return `${mode} ${id}\t${change.path}\0`;
  });
  await git.text(['update-index', '-z', '--index-info'], { input: records.join('') });
}
