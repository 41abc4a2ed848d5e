import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError } from '@countersign/core';
import { type Claim, DataFolder, type ProcessRole, waitUntil } from '@countersign/workspace';
import { sharedDatabaseUrl, withDatabase } from './database';
import { loadServer, version, WEB_ROOT } from './installation';
import { onFreePort } from './port';

export const START_TIMEOUT_MS = 300_000;
export const CLOSE_TIMEOUT_MS = 30_000;
const EXIT_GRACE_MS = 1000;

export interface ServeOptions {
  /** Default: both. */
  role?: ProcessRole;
  /** Default: loopback. */
  host?: string;
  /** Default: 4747, or the next free one. 0 is any free port. */
  port?: number;
  /** Stop as soon as `onReady` is done, without waiting for a signal. */
  temporary?: boolean;
  /** The server stops only after it returns, so whatever waits in it must heed `stopping`. */
  onReady: (url: string, state: { alreadyRunning: boolean; stopping: AbortSignal }) => void | Promise<void>;
}

/**
 * Serves the data folder until SIGINT, SIGTERM or SIGHUP, and resolves when all has stopped.
 * When another process serves it already, `onReady` gets that one's URL and nothing is started.
 */
export async function serve(options: ServeOptions): Promise<void> {
  const folder = new DataFolder();
  const claim = await claimOrLocate(folder);
  if (typeof claim === 'string') {
    await options.onReady(claim, { alreadyRunning: true, stopping: new AbortController().signal });
    return;
  }
  try {
    await serveClaimed(folder, claim, options);
  } finally {
    await claim.release();
    // A handle that the server failed to close must not keep a stopped process alive.
    setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  }
}

/** A server that is still starting or stopping is waited for: it ends with a URL or a free folder. */
async function claimOrLocate(folder: DataFolder): Promise<Claim | string> {
  for (;;) {
    const found = (await folder.runningServer())?.url ?? (await folder.claim());
    if (found) return found;
    const settled = async (): Promise<boolean> =>
      !folder.isClaimed() || (await folder.runningServer()) !== null;
    if (!(await waitUntil(settled, START_TIMEOUT_MS))) {
      throw new CountersignError(
        'CONFLICT',
        `Another process has ${folder.root} but is not serving it. End that process, or set COUNTERSIGN_HOME to another folder.`,
      );
    }
  }
}

async function serveClaimed(folder: DataFolder, claim: Claim, options: ServeOptions): Promise<void> {
  const { stop, hurry } = stopSignals();
  const stopped = once(stop, 'abort');
  const host = options.host ?? '127.0.0.1';
  const token = await folder.operatorToken();

  await withDatabase(folder, async (databaseUrl) => {
    const { startServer } = await loadServer();
    const shared = {
      dataFolder: folder.root,
      databaseUrl,
      sharesDatabase: sharedDatabaseUrl() !== null,
      role: options.role ?? 'server and worker',
      host,
      token,
      webRoot: WEB_ROOT,
      version: version(),
    };
    const server = await onFreePort(host, options.port, (port) => startServer({ ...shared, port }));
    try {
      if (stop.aborted) return;
      await claim.announce(server.url);
      await options.onReady(server.url, { alreadyRunning: false, stopping: stop });
      if (options.temporary) return;
      await Promise.race([stopped, server.expelled.then(failExpelled)]);
      // With the database away, there is nothing to wait for.
      if (!hurry.aborted) await server.drain(hurry).catch(() => undefined);
    } finally {
      await claim.withdraw();
      await Promise.race([server.close(), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    }
  });
}

/**
 * `stop` fires on any of the signals, and `hurry` on all but SIGTERM, which asks for a drain. A repeated signal
 * changes nothing, because npm passes on the Ctrl-C that the terminal has sent already.
 */
function stopSignals(): { stop: AbortSignal; hurry: AbortSignal } {
  const [drain, hurry] = [new AbortController(), new AbortController()];
  process.on('SIGTERM', () => drain.abort());
  for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => hurry.abort());
  // After a hang-up there is no terminal to write to, and that must not cut the shutdown short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return { stop: AbortSignal.any([drain.signal, hurry.signal]), hurry: hurry.signal };
}

function failExpelled(): never {
  throw new CountersignError(
    'UNAVAILABLE',
    'This process was silent for too long, so others have taken its work and it can no longer write. Start it again.',
  );
}
