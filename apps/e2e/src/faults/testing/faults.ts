import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PrivateCluster } from '@countersign/workspace';
import { type Countersign, createFolder, eventually } from '../../harness';
import type { Team } from '../../team/testing/team';
import { pick } from './chance';
import { allProcesses, commandOf, ownerOf, readProcess } from './processes';
import type { Workload } from './workload';

/** Puts a folder on a disk of its own, small enough to fill. Returns the function that takes it away. */
export function onSmallDisk(folder: string): () => void {
  const kept = createFolder();
  cpSync(folder, kept, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1g,mode=700', 'tmpfs', folder]);
  cpSync(kept, folder, { recursive: true });
  return () => void spawnSync('umount', ['--lazy', folder]);
}

const AIMING_MS = 6000;

/** A fault that was injected. An aimed kill has `missed` when the work that it waited for never came. */
export interface Injection {
  kind: string;
  from: number;
  to: number;
  missed: boolean;
}

/** What can be done to a team. Each fault mends itself, as a supervisor or an operator would. */
export class Faults {
  readonly injected: Injection[] = [];
  private deck: string[] = [];
  private hasMissed = false;

  constructor(
    private readonly team: Team,
    private readonly workload: Workload,
    private readonly database: { cluster: PrivateCluster; folder: string },
    private readonly random: () => number,
  ) {}

  private readonly kinds = {
    'kill a server': () => this.kill(pick(this.team.servers, this.random)),
    'kill a worker': () => this.kill(pick(this.team.workers, this.random)),
    'kill during setup': () => this.killWhoRuns(/^(npm ci|sleep 0\.2|cp )/),
    'kill during packing': () => this.killWhoRuns(/ repack /, this.workload.growStore()),
    'kill during a deletion': () => this.killWhoRuns(/--no-object-names/, this.workload.deleteOne()),
    'kill a worker while landings queue': () => this.killWhileQueued(),
    'kill PostgreSQL': () => this.killDatabase(),
    'stall a worker briefly': () => this.stall(() => sleep(3000 * this.random())),
    'stall a worker until it is expelled': () => this.stall(() => this.untilOneIsExpelled()),
    'fill a data folder': () => this.fill(pick(this.team.all, this.random).home),
    'fill PostgreSQL’s disk': () => this.fill(this.database.folder),
  };

  /** Kinds are dealt like cards, so that a short run has each of them too. */
  async injectNext(): Promise<void> {
    if (this.deck.length === 0) this.deck = Object.keys(this.kinds);
    const kind = pick(this.deck, this.random);
    this.deck.splice(this.deck.indexOf(kind), 1);
    await sleep(2000 * this.random());
    await this.supervise();
    const from = Date.now();
    this.hasMissed = false;
    await this.kinds[kind]();
    await this.supervise();
    this.injected.push({ kind, from, to: Date.now(), missed: this.hasMissed });
  }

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

  private async killWhoRuns(command: RegExp, cause?: Promise<void>): Promise<void> {
    await this.killWhen(() => {
      const pid = allProcesses().find((one) => command.test(commandOf(one)));
      return pid === undefined ? undefined : ownerOf(pid, this.team.all);
    });
    await cause;
  }

  private async killWhileQueued(): Promise<void> {
    const worker = pick(this.team.workers, this.random);
    await this.workload.landTogether();
    await this.killWhen(() => (this.workload.longestQueue() > 1 ? worker : undefined));
  }

  private async killWhen(victim: () => Countersign | undefined): Promise<void> {
    let found = victim();
    for (const end = Date.now() + AIMING_MS; !found && Date.now() < end; found = victim()) await sleep(10);
    this.hasMissed = !found;
    await this.kill(found ?? pick(this.team.all, this.random));
  }

  private async killDatabase(): Promise<void> {
    const { pid } = this.database.cluster;
    // Stopped first, so that it starts no child that would be missed.
    process.kill(pid, 'SIGSTOP');
    const children = allProcesses().filter((one) => readProcess(one, 'status').includes(`\nPPid:\t${pid}\n`));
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
