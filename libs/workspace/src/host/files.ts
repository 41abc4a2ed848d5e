import { randomUUID } from 'node:crypto';
import { link, rename, rm, writeFile } from 'node:fs/promises';
import { hasCode, readIfPresent } from '../files/if-present';

/** All or nothing, also across a crash. */
export async function replaceFile(file: string, content: string): Promise<void> {
  await writeFile(`${file}.new`, content, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}

/** The secret kept in a file, made on first use. Processes that race all get the winner's. */
export async function keptSecret(file: string, generate: () => string): Promise<string> {
  const kept = await readIfPresent(file);
  if (kept) return kept.toString().trim();

  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${generate()}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  } finally {
    await rm(draft);
  }
  return keptSecret(file, generate);
}

/** The last lines of a log, to show beside a failure. */
export async function endOfLog(file: string): Promise<string> {
  const log = await readIfPresent(file);
  return (log?.subarray(-4000).toString() ?? '').trim().split('\n').slice(-20).join('\n');
}
