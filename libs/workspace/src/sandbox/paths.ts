import { homedir } from 'node:os';
import { join, sep } from 'node:path';

/** Every checkout has this path inside, so what setup makes fits all of them, and no dot-folder lies above it. */
export const CHECKOUT_PATH = '/countersign-checkout';

/** In the data folder, for what lasts as long as one command. */
export const SCRATCH_FOLDER = 'sandboxes';

export function userHome(): string {
  const home = (process.env['HOME'] ?? homedir()).replace(/\/+$/, '');
  // An account in a container may have the root as its home.
  return home === '' ? '/home/countersign' : home;
}

export function expandHome(path: string): string {
  return path.startsWith('~/') ? join(userHome(), path.slice(2)) : path;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === sep ? sep : folder + sep);
}
