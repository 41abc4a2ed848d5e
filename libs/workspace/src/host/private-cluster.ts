import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { findPostgres, installedPostgres } from '@countersign/bootstrap';
import { CountersignError, messageOf } from '@countersign/core';
import { hasCode, readIfPresent } from '../files/if-present';
import { ClusterAccount } from './cluster-account';
import { endOfLog, keptSecret } from './files';
import { probePort } from './ports';
import { isMarked, markOf, pidFileOf, type Postmaster, runningPostmaster } from './postmaster';
import { waitUntil } from './wait-until';

const HOST = '127.0.0.1';
const USER = 'countersign';
const LOCALE = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
const START_ATTEMPTS = 3;

type ServerSettings = Record<string, string>;

export interface ClusterStatus {
  /** The version that made the cluster. Undefined before its first start. */
  madeBy: number | undefined;
  /** Null when a start would have to fetch them. */
  programs: { folder: string; major: number } | null;
  running: boolean;
}

/**
 * A PostgreSQL of our own, on a free loopback port with a random password. It uses no Unix socket,
 * whose path could not be longer than about 100 bytes. One process at a time may start it on a folder.
 */
export class PrivateCluster {
  private constructor(
    readonly url: string,
    private postmaster: Postmaster,
    private readonly place: { folder: string; mark: string; settings: ServerSettings },
  ) {}

  get pid(): number {
    return this.postmaster.pid;
  }

  /** Creates the cluster in `folder` on first use, and adopts one that a killed process left running. */
  static async start(folder: string, settings: ServerSettings = {}): Promise<PrivateCluster> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const password = await keptSecret(path.join(folder, 'password'), () => randomBytes(24).toString('hex'));
    const postmaster = (await adopt(folder)) ?? (await launch(folder, settings));
    const url = `postgres://${USER}:${password}@${HOST}:${postmaster.port}/postgres`;
    return new PrivateCluster(url, postmaster, { folder, mark: await markOf(dataOf(folder)), settings });
  }

  /** Stops a cluster that a killed process left running in `folder`. False when there was none. */
  static async stopAbandoned(folder: string): Promise<boolean> {
    const postmaster = await runningPostmaster(dataOf(folder));
    if (postmaster) await shutDown(postmaster.pid, await markOf(dataOf(folder)));
    return postmaster !== null;
  }

  /** Starts and fetches nothing. */
  static async inspect(folder: string): Promise<ClusterStatus> {
    const madeBy = await majorOf(folder);
    const running = (await runningPostmaster(dataOf(folder))) !== null;
    return { madeBy, programs: await installedPostgres(madeBy), running };
  }

  /** Starts it again at the same URL if it has ended. */
  async revive(): Promise<void> {
    const { folder, mark, settings } = this.place;
    if (!(await isMarked(this.pid, mark)))
      this.postmaster = await launch(folder, settings, this.postmaster.port);
  }

  stop(): Promise<void> {
    return shutDown(this.pid, this.place.mark);
  }
}

function dataOf(folder: string): string {
  return path.join(folder, 'data');
}

function logOf(folder: string): string {
  return path.join(folder, 'postgres.log');
}

async function majorOf(folder: string): Promise<number | undefined> {
  const recorded = await readIfPresent(path.join(dataOf(folder), 'PG_VERSION'));
  return recorded ? Number(recorded.toString()) : undefined;
}

/** One that is still starting or stopping is waited for. */
async function adopt(folder: string): Promise<Postmaster | null> {
  const settled = async (): Promise<boolean> => (await runningPostmaster(dataOf(folder)))?.ready !== false;
  if (!(await waitUntil(settled, START_TIMEOUT_MS))) throw await failure(folder, 'did not become ready');
  return runningPostmaster(dataOf(folder));
}

async function launch(folder: string, settings: ServerSettings, wantedPort = 0): Promise<Postmaster> {
  const data = dataOf(folder);
  const madeBy = await majorOf(folder);
  const programs = await postgresPrograms(madeBy);
  const account = await ClusterAccount.for(folder);
  if (madeBy === undefined) await initialise(folder, programs, account);

  // Another process can take the free port first, and a killed postmaster's children need a moment to end.
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    await rm(pidFileOf(data), { force: true });
    const port = String(await probePort(HOST, wantedPort));
    const options = Object.entries({
      // A segment that is used again keeps its old rows, even erased ones, until they are written over.
      wal_recycle: 'off',
      ...settings,
      port,
      listen_addresses: HOST,
      unix_socket_directories: '',
    });
    const child = account.spawn(
      path.join(programs, 'postgres'),
      [
        '-D',
        account.pathTo('data'),
        await markOf(data),
        ...options.map(([name, value]) => `--${name}=${value}`),
      ],
      logOf(folder),
    );
    await once(child, 'spawn');
    child.unref();
    const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
    await waitUntil(async () => ended() || (await runningPostmaster(data)) !== null, START_TIMEOUT_MS);
    const postmaster = await adopt(folder);
    if (postmaster) return postmaster;
  }
  throw await failure(folder, 'did not start');
}

/** The folder of PostgreSQL's programs, which are fetched when the machine has none. */
export async function postgresPrograms(major?: number): Promise<string> {
  try {
    return await findPostgres(major);
  } catch (cause) {
    const reason = major ? `This database opens only under PostgreSQL ${major}, which made it. ` : '';
    throw new CountersignError('UNAVAILABLE', reason + messageOf(cause), { cause });
  }
}

/** Made under another name first, so that an interrupted first start leaves no half cluster. */
async function initialise(folder: string, programs: string, account: ClusterAccount): Promise<void> {
  const draft = `new-${randomBytes(4).toString('hex')}`;
  const access = [`--username=${USER}`, `--pwfile=${account.pathTo('password')}`, '--auth=scram-sha-256'];
  const child = account.spawn(
    path.join(programs, 'initdb'),
    ['-D', account.pathTo(draft), ...access, '--encoding=UTF8', `--locale=${LOCALE}`],
    logOf(folder),
  );
  await once(child, 'exit');
  if (child.exitCode !== 0) throw await failure(folder, 'could not create its database');
  await rename(path.join(folder, draft), dataOf(folder));
}

/** SIGINT is PostgreSQL's fast shutdown. SIGQUIT ends it at once, and the next start recovers from its log. */
async function shutDown(pid: number, mark: string): Promise<void> {
  const gone = async (): Promise<boolean> => !(await isMarked(pid, mark));
  for (const signal of ['SIGINT', 'SIGQUIT']) {
    if (await gone()) return;
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (!hasCode(error, 'ESRCH')) throw error;
    }
    await waitUntil(gone, STOP_TIMEOUT_MS);
  }
}

async function failure(folder: string, what: string): Promise<CountersignError> {
  const log = logOf(folder);
  return new CountersignError(
    'UNAVAILABLE',
    `PostgreSQL ${what}. The end of ${log}:\n${await endOfLog(log)}\n` +
      'Fix that, or set COUNTERSIGN_DATABASE_URL to a PostgreSQL of your own.',
  );
}
