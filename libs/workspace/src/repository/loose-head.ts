import { readFile } from 'node:fs/promises';
import path from 'node:path';

/** What a branch's own file says, found without starting git. Null when it has none, as after `pack-refs`. */
export async function looseHead(commonDirectory: string, branch: string): Promise<string | null> {
  const text = await readFile(path.join(commonDirectory, 'refs/heads', branch), 'utf8').catch(() => null);
  return text?.trim() ?? null;
}
