import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync } from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { CountersignError, decodeUserFile, messageOf, type Settings } from '@countersign/core';
import { readIfPresent } from '../files/if-present';
import { FileLock } from './file-lock';
import { keptSecret, replaceFile } from './files';

const LOCK = 'server.lock';
const RECORD = 'server.json';

/** What the holder of the claim has announced. */
export interface RunningServer {
  url: string;
  pid: number;
}

/** The right to serve a data folder. It ends with its process at the latest. */
export interface Claim {
  /** Tells other processes where this server listens. */
  announce(url: string): Promise<void>;
  /** Takes that back, so that nobody is sent to a server that is stopping. */
  withdraw(): Promise<void>;
  release(): Promise<void>;
}

/** Where Countersign keeps all that it stores. Only its owner can enter it. */
export class DataFolder {
  readonly root: string;

  /** Creates the folder when it is missing. */
  constructor(root = variable('COUNTERSIGN_HOME') ?? path.join(homedir(), '.countersign')) {
    this.root = path.resolve(root);
    try {
      mkdirSync(this.root, { recursive: true });
      chmodSync(this.root, 0o700);
    } catch (cause) {
      throw new CountersignError(
        'BAD_INPUT',
        `Cannot use ${this.root} as the data folder (${messageOf(cause)}). Set COUNTERSIGN_HOME to a folder of your own.`,
        { cause },
      );
    }
  }

  path(...segments: string[]): string {
    return path.join(this.root, ...segments);
  }

  async operatorToken(): Promise<string> {
    const file = this.path('token');
    const token =
      variable('COUNTERSIGN_TOKEN') ??
      (await keptSecret(file, () => `cs_${randomBytes(24).toString('hex')}`));
    if (token === '')
      throw new CountersignError('BAD_INPUT', `${file} is empty. Delete it to get a new token.`);
    return token;
  }

  async readSettings(): Promise<Settings> {
    const { parseSettings } = await import('./settings-parser');
    return parseSettings(await this.readSettingsText());
  }

  async readSettingsText(): Promise<string> {
    const bytes = await readIfPresent(this.path('config.yml'));
    return bytes ? decodeUserFile(bytes) : '';
  }

  /** All or nothing. A link, as into a repository of dotfiles, stays a link. */
  async writeSettingsText(text: string): Promise<void> {
    const file = await realpath(this.path('config.yml')).catch(() => this.path('config.yml'));
    await replaceFile(file, text);
  }

  /** Null also while a server is still starting. */
  async runningServer(): Promise<RunningServer | null> {
    if (!this.isClaimed()) return null;
    const record = await readIfPresent(this.path(RECORD));
    return record && (JSON.parse(record.toString()) as RunningServer);
  }

  /** Whether a server is starting, running or stopping here. */
  isClaimed(): boolean {
    return FileLock.isHeld(this.path(LOCK));
  }

  /** Null when another server has the folder. */
  async claim(): Promise<Claim | null> {
    const lock = FileLock.tryAcquire(this.path(LOCK));
    if (!lock) return null;
    const record = this.path(RECORD);
    const withdraw = (): Promise<void> => rm(record, { force: true });
    await withdraw();
    return {
      announce: (url) => replaceFile(record, JSON.stringify({ url, pid: process.pid })),
      withdraw,
      release: async () => {
        await withdraw();
        lock.release();
      },
    };
  }
}

function variable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value === '' ? undefined : value;
}
