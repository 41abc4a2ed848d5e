// A process of its own that holds a test run's PostgreSQL and scratch folder for as long as its standard
// input is open. So even a run that is killed leaves no server, database or file behind.
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { DataFolder, PrivateCluster, waitUntil } from '@countersign/workspace';

const folder = path.dirname(process.argv[1] ?? '');
const runEnded = once(process.stdin.resume(), 'close');
const cluster = await PrivateCluster.start(path.join(folder, 'database'), {
  // Nothing here outlives the run.
  fsync: 'off',
  synchronous_commit: 'off',
  full_page_writes: 'off',
  autovacuum: 'off',
  max_connections: '300',
});
process.stdout.on('error', () => undefined).write(cluster.url);
await runEnded;

await Promise.all(
  globSync('*/.countersign', { cwd: folder }).map((home) => endLeftovers(path.join(folder, home))),
);
await cluster.stop();
await rm(folder, { recursive: true, force: true, maxRetries: 5 });

async function endLeftovers(home: string): Promise<void> {
  const dataFolder = new DataFolder(home);
  const server = await dataFolder.runningServer();
  if (server) process.kill(server.pid, 'SIGTERM');
  await waitUntil(() => !dataFolder.isClaimed(), 60_000);
  await PrivateCluster.stopAbandoned(dataFolder.path('database'));
}
