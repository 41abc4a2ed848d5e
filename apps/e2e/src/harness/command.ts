import {
  type ChildProcessWithoutNullStreams,
  spawn,
  type SpawnOptionsWithoutStdio,
} from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from './scratch';

export interface CliOptions {
  cwd?: string;
  env?: Environment;
  /** All of standard input. */
  input?: string;
}

export interface CliResult {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, parsed. */
  json: () => unknown;
}

/** A command in a process group of its own, as a shell would start it. */
export class RunningCommand {
  stdout = '';
  stderr = '';
  readonly pid: number;
  readonly result: Promise<CliResult>;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(program: string, args: string[], options: SpawnOptionsWithoutStdio & CliOptions) {
    this.child = spawn(program, args, { ...options, detached: true });
    if (this.child.pid === undefined) throw new Error(`Could not start ${program}.`);
    this.pid = this.child.pid;
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.child.stdin.on('error', () => undefined).end(options.input);
    this.result = once(this.child, 'close').then(() => ({
      code: this.child.exitCode,
      stdout: this.stdout,
      stderr: this.stderr,
      json: () => this.parseOutput(),
    }));
  }

  get ended(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  /** Signals this process alone. */
  signal(signal: NodeJS.Signals): Promise<CliResult> {
    this.child.kill(signal);
    return this.result;
  }

  /** Signals the whole process group, as a terminal does. */
  pressCtrlC(): Promise<CliResult> {
    process.kill(-this.pid, 'SIGINT');
    return this.result;
  }

  private parseOutput(): unknown {
    try {
      return JSON.parse(this.stdout);
    } catch (cause) {
      throw new Error(`Standard output is not JSON:\n${this.stdout}\nStandard error:\n${this.stderr}`, {
        cause,
      });
    }
  }
}
