import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { createFolder, ROOT } from '../../harness';

/** The commit of each earlier release. */
export const RELEASES = { '0.1.0': '976af42' };

/** Builds a release from this clone's history, with today's packages, and returns its command. */
export function buildRelease(commit: string): string {
  const folder = createFolder('release');
  const source = execFileSync('git', ['archive', commit], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd: folder, input: source });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  execFileSync(process.execPath, ['tools/build/main.ts', 'server', 'cli'], { cwd: folder, stdio: 'pipe' });
  return path.join(folder, 'dist/cli/main.mjs');
}
