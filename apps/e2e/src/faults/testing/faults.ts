import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PrivateCluster } from '@countersign/workspace';
import { type Countersign, createFolder, eventually } from '../../harness';
import type { Team } from '../../team/testing/team';

/** Numbers from 0 to 1 that depend on the seed alone. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export function pick<T>(items: readonly T[], random: () => number): T {
  return items[Math.floor(random() * items.length)];
}

/** Puts a folder on a disk of its own, small enough to fill. Returns the function that takes it away. */
export function onSmallDisk(folder: string): () => void {
  const kept = createFolder();
  cpSync(folder, kept, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1g,mode=700', 'tmpfs', folder]);
  cpSync(kept, folder, { recursive: true });
  return () => void spawnSync('umount', ['--lazy', folder]);
}

/** The ids of the processes that run with one of these homes. */
export function processesOf(members: Countersign[]): string[] {
  return readdirSync('/proc').filter((pid) => {
    const variables = /^\d+$/.test(pid) ? readProcess(pid, 'environ').split('\0') : [];
    return members.some(({ userHome }) => variables.includes(`HOME=${userHome}`));
  });
}

export function readProcess(pid: string | number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** What can be done to a team. Each fault mends itself, as a supervisor or an operator would. */
export class Faults {
  constructor(
    private readonly team: Team,
    private readonly database: { cluster: PrivateCluster; folder: string },
    private readonly random: () => number,
  ) {}

  readonly kinds = {
    'kill a server': () => this.kill(pick(this.team.servers, this.random)),
    'kill a worker': () => this.kill(pick(this.team.workers, this.random)),
    'kill PostgreSQL': () => this.killDatabase(),
    'stall a worker briefly': () => this.stall(() => sleep(3000 * this.random())),
    'stall a worker until it is expelled': () => this.stall(() => this.untilOneIsExpelled()),
    'fill a data folder': () => this.fill(pick(this.team.all, this.random).home),
    'fill PostgreSQL’s disk': () => this.fill(this.database.folder),
  };

  /** Starts whatever has ended. */
  async supervise(): Promise<void> {
    await this.database.cluster.revive();
    for (const member of this.team.all) {
      if (member.server.ended) await eventually(() => member.start());
    }
  }

  private async kill(member: Countersign): Promise<void> {
    await member.kill();
    await sleep(1000 * this.random());
  }

  private async killDatabase(): Promise<void> {
    const { pid } = this.database.cluster;
    // Stopped first, so that it starts no child that would be missed.
    process.kill(pid, 'SIGSTOP');
    const children = readdirSync('/proc').filter((one) =>
      readProcess(one, 'status').includes(`\nPPid:\t${pid}\n`),
    );
    spawnSync('kill', ['-KILL', String(pid), ...children]);
    await sleep(200 + 1500 * this.random());
  }

  private async stall(meanwhile: () => Promise<unknown>): Promise<void> {
    const { server } = pick(this.team.workers, this.random);
    void server.signal('SIGSTOP');
    await meanwhile().finally(() => void server.signal('SIGCONT'));
  }

  private async untilOneIsExpelled(): Promise<void> {
    await eventually(async () => {
      await sleep(500);
      const { health } = await this.team.servers[0].graphql('{ health { kind } }');
      return health.filter(({ kind }) => kind === 'Process').length < this.team.all.length;
    });
  }

  private async fill(folder: string): Promise<void> {
    const ballast = path.join(folder, 'ballast');
    const resize = (size) => execFileSync('mount', ['-o', `remount,size=${size}`, folder]);
    // Shrinking the disk to what it holds spares writing a gigabyte.
    const usedKilobytes = Number(execFileSync('df', ['--output=used', folder]).toString().split('\n')[1]);
    resize(`${usedKilobytes + 32_768}k`);
    const end = Date.now() + 1000 + 2000 * this.random();
    while (Date.now() < end) {
      expect(() => appendFileSync(ballast, Buffer.alloc(64 * 2 ** 20))).toThrow('ENOSPC');
      await sleep(300);
    }
    resize('1g');
    rmSync(ballast);
  }
}
