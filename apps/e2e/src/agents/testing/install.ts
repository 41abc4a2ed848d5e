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

const PINNED: Record<string, string> = {
  inspector: '@modelcontextprotocol/inspector@2.12.0',
  claude: '@agentclientprotocol/claude-agent-acp@0.101.0',
  codex: '@agentclientprotocol/codex-acp@2.13.0',
  gemini: '@google/gemini-cli@0.72.0',
  opencode: 'opencode-ai@1.19.5',
  qwen: '@qwen-code/qwen-code@0.24.4',
};

/** The presets to test. By default, the two lightest. */
export const TESTED_PRESETS = (process.env['TEST_PRESETS'] ?? 'gemini,qwen').split(',');

/** Installs a program outside the repository, unless it is there already. Returns the folder to put on PATH. */
export async function installPinned(name: string): Promise<string> {
  const pinned = PINNED[name];
  if (!pinned) throw new Error(`"${name}" is not one of ${Object.keys(PINNED).join(', ')}.`);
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
