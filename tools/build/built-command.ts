import path from 'node:path';
import { capture } from '../bootstrap/system.js';
import { ROOT } from './files.ts';
import { build } from './steps.ts';

/** What the command, freshly built, prints with `--json`. */
export async function askCommand(name: string): Promise<unknown> {
  await build(['cli']);
  return JSON.parse(await capture(process.execPath, [path.join(ROOT, 'dist/cli/main.mjs'), name, '--json']));
}
