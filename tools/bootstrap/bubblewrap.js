import path from 'node:path';
import { download } from './download.js';

/**
 * The program, fetched once. Only conda-forge has it: a sandbox is not taken from a third party on npm.
 * @returns {Promise<string>}
 */
export async function fetchBubblewrap() {
  const folder = await download({
    program: 'bubblewrap',
    title: 'bubblewrap',
    condaPackage: 'bubblewrap',
    major: 0,
  });
  return path.join(folder, 'bwrap');
}
