import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { ServerGit } from './server-git';

/** Lends an empty folder whose index holds a tree, in which git converts a few files under that tree's attributes. */
export async function inScratch<T>(
  { place }: ServerGit,
  tree: string,
  work: (scratch: ServerGit) => Promise<T>,
): Promise<T> {
  const stateDirectory = path.join(place.stateDirectory, 'scratch');
  const directory = path.join(stateDirectory, 'files');
  await removeAll(stateDirectory);
  await mkdir(directory, { recursive: true });
  try {
    const scratch = await ServerGit.open({ ...place, directory, stateDirectory });
    await scratch.create();
    await scratch.loadIndex(tree);
    return await work(scratch);
  } finally {
    await removeAll(stateDirectory);
  }
}
