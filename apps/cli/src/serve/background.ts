import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { DataFolder, endOfLog, PrivateCluster, waitUntil } from '@countersign/workspace';
import { DATABASE_FOLDER } from './database';
import { CLI_BUNDLE } from './installation';
import { CLOSE_TIMEOUT_MS, START_TIMEOUT_MS } from './serve';

const HEALTH_TIMEOUT_MS = 5000;

/** Starts a server that outlives this process, and returns its URL once it is healthy. */
export async function startInBackground(): Promise<string> {
  const folder = new DataFolder();
  const log = folder.path('logs', 'server.log');
  const child = await spawnServer(folder, log);
  // It also ends, with 0, when a server that another command started won the folder.
  const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
  await waitUntil(async () => ended() || (await healthyUrl(folder)) !== null, START_TIMEOUT_MS);

  const url = await healthyUrl(folder);
  if (url) return url;
  child.kill();
  throw new CountersignError(
    'UNAVAILABLE',
    `The server did not start. The end of ${log}:\n${await endOfLog(log)}\nFix that and try again, or watch it start with \`countersign serve\`.`,
  );
}

/** Stops the data folder's server, or the database that a killed one left. False when neither was running. */
export async function stopServer(): Promise<boolean> {
  const folder = new DataFolder();
  await waitUntil(
    async () => !folder.isClaimed() || (await folder.runningServer()) !== null,
    START_TIMEOUT_MS,
  );
  const server = await folder.runningServer();
  if (server) {
    process.kill(server.pid, 'SIGTERM');
    const { drain } = await folder.readSettings().catch(() => ({ drain: 0 }));
    if (await waitUntil(() => !folder.isClaimed(), drain + 3 * CLOSE_TIMEOUT_MS)) return true;
    throw new CountersignError(
      'UNAVAILABLE',
      `The server did not stop. End it with \`kill -9 ${server.pid}\`: it recovers at its next start.`,
    );
  }
  const claim = await folder.claim();
  if (!claim) throw new CountersignError('CONFLICT', 'A server is starting on this data folder. Try again.');
  return PrivateCluster.stopAbandoned(folder.path(DATABASE_FOLDER)).finally(() => claim.release());
}

async function spawnServer(folder: DataFolder, log: string): Promise<ChildProcess> {
  mkdirSync(path.dirname(log), { recursive: true });
  const output = openSync(log, 'a', 0o600);
  // From the root folder, so that it adopts no repository as a project and keeps no folder in use.
  const child = spawn(process.execPath, [CLI_BUNDLE, 'serve', '--no-open'], {
    cwd: '/',
    env: { ...process.env, COUNTERSIGN_HOME: folder.root },
    stdio: ['ignore', output, output],
    detached: true,
  });
  closeSync(output);
  await once(child, 'spawn');
  child.unref();
  return child;
}

async function healthyUrl(folder: DataFolder): Promise<string | null> {
  const server = await folder.runningServer();
  if (!server) return null;
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  const response = await fetch(new URL('/health', server.url), { signal }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ? server.url : null;
}
