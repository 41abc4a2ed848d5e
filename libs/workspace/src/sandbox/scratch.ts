import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { removeAll } from '../files/folders';

/** Removes what the commands of a killed server have left. Each folder's name begins with its process's id. */
export async function removeStaleScratch(scratch: string): Promise<void> {
  const names = await readdir(scratch).catch(() => []);
  const stale = names.filter((name) => !isAnotherLiveProcess(Number.parseInt(name, 10)));
  await Promise.allSettled(stale.map((name) => removeAll(join(scratch, name))));
}

function isAnotherLiveProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
