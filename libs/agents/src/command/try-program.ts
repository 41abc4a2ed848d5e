import { commandEnvironment } from '@countersign/workspace';
import { access, constants } from 'node:fs/promises';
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
    if (isExecutable) return { ok: true, message: `Found ${file}. It was not run.` };
  }
  return { ok: false, message: `"${program}" was not found. Install it, or put its folder on PATH.` };
}
