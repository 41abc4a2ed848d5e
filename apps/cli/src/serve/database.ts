import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@countersign/core';
import { type DataFolder, PrivateCluster } from '@countersign/workspace';

export const DATABASE_FOLDER = 'database';
const WATCH_INTERVAL_MS = 2000;

export function sharedDatabaseUrl(): string | null {
  return process.env['COUNTERSIGN_DATABASE_URL'] || null;
}

/** Uses the shared database, or else keeps the data folder's own running meanwhile. */
export async function withDatabase(folder: DataFolder, use: (url: string) => Promise<void>): Promise<void> {
  const shared = sharedDatabaseUrl();
  if (shared) return use(shared);
  const cluster = await PrivateCluster.start(folder.path(DATABASE_FOLDER));
  const done = new AbortController();
  const watching = keepRunning(cluster, done.signal);
  try {
    await use(cluster.url);
  } finally {
    done.abort();
    await watching;
    await cluster.stop();
  }
}

async function keepRunning(cluster: PrivateCluster, signal: AbortSignal): Promise<void> {
  while (await sleep(WATCH_INTERVAL_MS, true, { signal }).catch(() => false)) {
    await cluster.revive().catch((error: unknown) => process.stderr.write(`${messageOf(error)}\n`));
  }
}
