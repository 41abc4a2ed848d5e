import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { lchown, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { findOnPath } from '@countersign/bootstrap';

const NOBODY = 65534;
const AS_NOBODY = ['--user', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`];

/** Runs PostgreSQL's programs on a cluster's folder. They refuse root, so root runs them as `nobody`. */
export class ClusterAccount {
  private constructor(
    private readonly folder: string,
    private readonly wrapper: string[],
    private readonly uid?: number,
  ) {}

  static async for(folder: string): Promise<ClusterAccount> {
    if (process.getuid?.() !== 0) return new ClusterAccount(folder, []);
    const handedOver = (await stat(folder)).uid === NOBODY;
    const unshare = handedOver ? undefined : await workingUnshare();
    if (unshare) return new ClusterAccount(folder, [unshare, ...AS_NOBODY]);

    const entries = await readdir(folder, { recursive: true });
    for (const entry of [...entries, '.']) await lchown(path.join(folder, entry), NOBODY, NOBODY);
    return new ClusterAccount(folder, [], NOBODY);
  }

  /** How the programs name a file of the folder. `nobody` cannot walk to it, so it inherits a handle. */
  pathTo(name: string): string {
    const byHandle = this.uid !== undefined && process.platform === 'linux';
    return path.join(byHandle ? '/proc/self/fd/3' : this.folder, name);
  }

  /** Detached, so that a Ctrl-C does not stop the database under a server that is still closing. */
  spawn(program: string, args: string[], log: string): ChildProcess {
    const [file = program, ...rest] = [...this.wrapper, program, ...args];
    const output = openSync(log, 'w', 0o600);
    const handle = openSync(this.folder, 'r');
    try {
      return spawn(file, rest, {
        cwd: '/',
        env: { LC_ALL: 'C' },
        stdio: ['ignore', output, output, handle],
        detached: true,
        uid: this.uid,
        gid: this.uid,
      });
    } finally {
      closeSync(output);
      closeSync(handle);
    }
  }
}

/** In a user namespace the files stay root's. Containers often have those turned off. */
async function workingUnshare(): Promise<string | undefined> {
  const unshare = findOnPath('unshare');
  if (!unshare) return undefined;
  return promisify(execFile)(unshare, [...AS_NOBODY, '/bin/sh', '-c', ':']).then(
    () => unshare,
    () => undefined,
  );
}
