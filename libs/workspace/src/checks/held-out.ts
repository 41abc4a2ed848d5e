import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { CountersignError } from '@countersign/core';
import { digestOf } from './files';
import { copyFiles, digestOfCopies } from './preparation';

const MOST_FILES = 5000;
const NO_TESTS = ['.git', 'node_modules', '__pycache__'];

/** Names the content of a folder of held-out tests. */
export async function heldOutDigest(folder: string): Promise<string> {
  return digestOf(await digestOfCopies(await filesIn(folder)));
}

/** Returns the paths that it wrote. Its errors name none of them, since an agent may read those. */
export async function layHeldOut(folder: string, projectDirectory: string): Promise<string[]> {
  const files = await filesIn(folder);
  const refuse = (): never => {
    throw new CountersignError(
      'CONFLICT',
      'The held-out tests could not be put in place. See that the change has turned no folder into a link or a file.',
    );
  };
  await copyFiles(files, projectDirectory, refuse).catch(refuse);
  return files.map(({ path }) => path);
}

/** Links are not followed: the grant is for this folder alone. */
async function filesIn(folder: string): Promise<{ path: string; source: string }[]> {
  const files: string[] = [];
  const folders = [''];
  for (const inner of folders) {
    for (const entry of await readdir(join(folder, inner), { withFileTypes: true })) {
      if (entry.isFile()) files.push(posix.join(inner, entry.name));
      else if (entry.isDirectory() && !NO_TESTS.includes(entry.name))
        folders.push(posix.join(inner, entry.name));
    }
    if (files.length + folders.length > MOST_FILES)
      throw new CountersignError(
        'LIMIT',
        `A held-out folder may hold ${MOST_FILES} files. Name a smaller one.`,
      );
  }
  return files.sort().map((path) => ({ path, source: join(folder, path) }));
}
