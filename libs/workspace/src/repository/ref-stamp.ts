import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';

/** A text that changes whenever the branch moves, found without starting git. Null when files cannot tell. */
export async function refStamp(commonDirectory: string, branch: string): Promise<string | null> {
  const loose = await readFile(path.join(commonDirectory, 'refs/heads', branch), 'utf8').catch(() => null);
  if (loose !== null) return /^[0-9a-f]+\n$/.test(loose) ? loose : null;
  const packed = await stat(path.join(commonDirectory, 'packed-refs'), { bigint: true }).catch(() => null);
  return packed && `${packed.ino} ${packed.ctimeNs} ${packed.size}`;
}
