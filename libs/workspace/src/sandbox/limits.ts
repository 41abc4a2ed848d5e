import { execFile } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { promisify } from 'node:util';
import type { ProjectConfig } from '@countersign/core';
import type { FolderSize } from './folder-size';

const POLL_MS = process.platform === 'linux' ? 200 : 1000;
const DEFAULT_PROCESSES = 4096;
const MB = 2 ** 20;
export const TEMPORARY_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm'];

export type Limits = Required<ProjectConfig['limits']>;

interface Usage {
  readonly memory: number;
  readonly processes: number;
}

export function limitsOf(given: ProjectConfig['limits']): Limits {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const { memory = available * 0.75, processes = DEFAULT_PROCESSES, temporary = available / 2 } = given;
  return { memory: Math.floor(memory), processes, temporary: Math.floor(temporary) };
}

/** Watches what a command uses. A limit of the kernel's on address space would stop Node, Go and the JVM from starting. */
export class LimitWatch {
  /** The sentence for the limit that was hit. */
  exceeded: string | null = null;
  private readonly timer = setInterval(() => void this.poll(), POLL_MS).unref();
  /** Held open, so that they can be measured after the command has gone. */
  private readonly temporary: number[] = [];

  constructor(
    private readonly leader: number,
    private readonly limits: Limits,
    /** Its temporary space on disk, which has no size of its own. */
    private readonly onDisk: FolderSize | null,
    private readonly kill: () => void,
  ) {
    if (process.platform !== 'linux') return;
    try {
      for (const folder of TEMPORARY_FOLDERS)
        this.temporary.push(openSync(`/proc/${leader}/root${folder}`, 'r'));
    } catch {
      // It has ended already.
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.noteFullFolder();
    for (const descriptor of this.temporary.splice(0)) closeSync(descriptor);
  }

  private async poll(): Promise<void> {
    this.noteFullFolder();
    const usage = await (process.platform === 'linux' ? usageInNamespace : usageOfGroup)(this.leader).catch(
      () => null,
    );
    const { memory, processes, temporary } = this.limits;
    if (usage && usage.memory > memory) this.stopAt('memory', `${megabytes(memory)} of memory`);
    else if (usage && usage.processes > processes) this.stopAt('processes', `${processes} processes`);
    else if (await this.onDisk?.isOver(temporary))
      this.stopAt('temporary', `${megabytes(temporary)} of temporary space, which HOME counts as`);
  }

  private stopAt(limit: keyof Limits, amount: string): void {
    this.exceeded = `It was stopped at its limit of ${amount}. ${raise(limit)}`;
    this.kill();
  }

  private noteFullFolder(): void {
    if (this.temporary.some((descriptor) => statfsSync(`/proc/self/fd/${descriptor}`).bavail === 0))
      this.exceeded ??= `It filled its limit of ${megabytes(this.limits.temporary)} of temporary space. ${raise('temporary')}`;
  }
}

function raise(limit: keyof Limits): string {
  return `If it needs more, raise \`limits: { ${limit} }\` in countersign.yml.`;
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB)} MB`;
}

function usageInNamespace(leader: number): Promise<Usage> {
  return Promise.resolve().then(() => {
    const proc = `/proc/${leader}/root/proc`;
    const pids = readdirSync(proc).filter((name) => /^\d+$/.test(name));
    return {
      processes: pids.length,
      memory: pids.reduce((sum, pid) => sum + ownMemory(`${proc}/${pid}`), 0),
    };
  });
}

/** Without the pages of programs and libraries, which every process of a kind shares. */
function ownMemory(folder: string): number {
  try {
    return Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(`${folder}/status`, 'latin1'))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}

async function usageOfGroup(leader: number): Promise<Usage> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-axo', 'pgid=,rss=']);
  const sizes = [...stdout.matchAll(/(\d+) +(\d+)/g)].flatMap(([, group, size]) =>
    Number(group) === leader ? Number(size) * 1024 : [],
  );
  return { processes: sizes.length, memory: sizes.reduce((sum, size) => sum + size, 0) };
}
