import { commandEnvironment } from '@countersign/workspace';
import { access, constants, stat } from 'node:fs/promises';
import path from 'node:path';
import type { ConnectionResult } from '../models/try-model';

/** Looks for an agent's program without running it: only its author knows what a command does. */
export async function tryProgram([program = '']: readonly string[]): Promise<ConnectionResult> {
  if (program.includes('/') && !path.isAbsolute(program))
    return { ok: true, message: `${program} is looked for in each workspace, so it was not checked.` };
  for (const folder of (commandEnvironment()['PATH'] ?? '').split(path.delimiter)) {
    const file = path.resolve(folder, program);
    const isExecutable = await access(file, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (isExecutable && (await stat(file)).isFile())
      return { ok: true, message: `Found ${file}. It was not run.` };
  }
  const found = path.isAbsolute(program) ? await stat(program).catch(() => null) : null;
  if (found?.isDirectory()) return { ok: false, message: `${program} is a folder. Name the program in it.` };
  if (found) return { ok: false, message: `${program} may not be run. Allow that with chmod +x.` };
  return { ok: false, message: `"${program}" was not found. Install it, or put its folder on PATH.` };
}
