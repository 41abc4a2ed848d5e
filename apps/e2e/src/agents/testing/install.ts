import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

const isRootOnLinux = process.platform === 'linux' && process.getuid?.() === 0;
const CACHE =
  process.env['XDG_CACHE_HOME'] ?? (isRootOnLinux ? '/var/cache' : path.join(homedir(), '.cache'));
const INSTALLS = path.join(CACHE, 'countersign/test-agents');

/** Installs `NAME@VERSION` outside the repository, unless it is there already. Returns the folder of its programs. */
export async function installPinned(pinned: string): Promise<string> {
  const prefix = path.join(INSTALLS, pinned.replace('/', '+'));
  if (!existsSync(prefix)) {
    await mkdir(INSTALLS, { recursive: true });
    // Only a finished install gets the name that later runs look for.
    const unfinished = await mkdtemp(`${prefix}.`);
    try {
      const flags = ['--prefix', unfinished, '--ignore-scripts', '--no-audit', '--no-fund'];
      await promisify(execFile)('npm', ['install', ...flags, pinned], { cwd: unfinished });
      if (!existsSync(prefix)) await rename(unfinished, prefix);
    } finally {
      await rm(unfinished, { recursive: true, force: true });
    }
  }
  return path.join(prefix, 'node_modules/.bin');
}
