import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';

const DEFAULT_PATH = '/usr/bin:/bin';

/** The file that starting `program` would run, or null. */
export async function findProgram(program: string, path = DEFAULT_PATH, cwd = '/'): Promise<string | null> {
  for (const folder of program.includes('/') ? [''] : path.split(delimiter)) {
    const file = resolve(cwd, folder, program);
    // Each command looks for several programs, and most places have none: those must not cost a thread's turn.
    if (!existsSync(file)) continue;
    const isExecutable = await access(file, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (isExecutable) return file;
  }
  return null;
}
