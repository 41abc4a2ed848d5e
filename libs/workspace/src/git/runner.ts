import { type ChildProcess, spawn } from 'node:child_process';

/** Starting the runner costs as much as this many direct starts lose, so a short-lived command never gets one. */
const CALLS_BEFORE_START = 20;
const IDLE_MS = 30_000;

/** It ends when its channel closes. Signals to our process group are ours to act on, so it outlasts them. */
const SCRIPT = `
const { spawn } = require('node:child_process');
for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
process.on('message', ({ id, args, cwd, env, input, timeoutMs }) => {
  const reply = (ending) => process.send({ id, ending }, () => {});
  try {
    const child = spawn('git', args, { cwd, env }).on('error', () => reply(null));
    if (child.pid === undefined) return;
    const [stdout, stderr] = [[], []];
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    child.stdin.on('error', () => {}).end(input);
    const giveUp = () => {
      child.kill();
      reply('late');
    };
    const timer = timeoutMs && setTimeout(giveUp, timeoutMs);
    child.on('close', (exitCode, signal) => {
      clearTimeout(timer);
      reply({ exitCode, signal, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) });
    });
  } catch {
    reply(null);
  }
});`;

interface Request {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input: string | Uint8Array | undefined;
  readonly timeoutMs: number | undefined;
}

export interface Ending {
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

/** Null when git was not started: the caller then starts it itself, and sees any cause. */
type Answer = Ending | 'late' | null;

/**
 * A small process that starts git for us. Node starts a child by forking, which copies the page tables of all our
 * memory while the thread waits: in a server, that costs more than most git commands do.
 */
class Runner {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (ending: Answer) => void>();
  private idleTimer: NodeJS.Timeout | undefined;
  private lastId = 0;

  constructor() {
    // The flag keeps its heap, and so its own forks, small.
    this.child = spawn(process.execPath, ['--max-semi-space-size=1', '-e', SCRIPT], {
      cwd: '/',
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    this.child.on('message', ({ id, ending }: { id: number; ending: Answer }) => this.settle(id, ending));
    this.child.on('error', () => undefined);
    this.child.on('close', (_, signal) => {
      // Git may have done its work, so this is a failure and never a reason to run it again.
      const stderr = Buffer.from('the process that started it has ended');
      for (const id of this.waiting.keys())
        this.settle(id, { exitCode: null, signal, stdout: Buffer.alloc(0), stderr });
    });
  }

  get isOpen(): boolean {
    return this.child.pid !== undefined && this.child.connected;
  }

  run(request: Request): Promise<Answer> {
    clearTimeout(this.idleTimer);
    this.child.ref();
    this.child.channel?.ref();
    return new Promise((resolve) => {
      const id = ++this.lastId;
      this.waiting.set(id, resolve);
      this.child.send({ id, ...request });
    });
  }

  private settle(id: number, ending: Answer): void {
    this.waiting.get(id)?.(ending);
    if (!this.waiting.delete(id) || this.waiting.size > 0) return;
    this.child.unref();
    this.child.channel?.unref();
    this.idleTimer = setTimeout(() => this.isOpen && this.child.disconnect(), IDLE_MS).unref();
  }
}

let runner: Runner | undefined;
let directCalls = 0;

/** Runs git to its end, or to its time limit. */
export async function runInRunner(request: Request): Promise<Answer> {
  if (!runner?.isOpen) {
    if (++directCalls <= CALLS_BEFORE_START) return null;
    directCalls = 0;
    runner = new Runner();
  }
  return runner.isOpen ? runner.run(request) : null;
}
