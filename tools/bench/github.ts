import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { CACHE } from '../build/files.ts';

/** A bare clone of `owner/name`, which is fetched once. */
export function cloneOf(repository: string): string {
  const clone = path.join(CACHE, 'bench', `${repository}.git`);
  if (!existsSync(clone))
    execFileSync('git', ['clone', '--bare', '--quiet', `https://github.com/${repository}.git`, clone]);
  return clone;
}
