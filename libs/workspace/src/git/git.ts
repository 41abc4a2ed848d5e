import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, formatDuration } from '@countersign/core';
import { type Ending, runInRunner } from './runner';

export type GitEnvironment = Readonly<Record<string, string>>;

export interface GitCall {
  readonly input?: string | Uint8Array;
  readonly env?: GitEnvironment;
  /** For a command that talks to another machine. */
  readonly timeoutMs?: number;
}

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export class GitError extends CountersignError {
  readonly exitCode: number;
  readonly stderr: string;

  constructor(directory: string, args: readonly string[], { exitCode, stderr }: GitResult) {
    const command = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');
    super(
      'INTERNAL',
      `git ${command ?? ''} failed in ${directory}: ${stderr.trim() || `exit code ${exitCode}`}`,
    );
    this.exitCode = exitCode;
    this.stderr = stderr;
  }
}

/** Runs git in one directory. Inherited GIT_* variables are dropped: they could point it at another repository. */
export class Git {
  private readonly environment: NodeJS.ProcessEnv;

  constructor(
    readonly directory: string,
    env: GitEnvironment = {},
  ) {
    this.environment = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
      LC_ALL: 'C',
      GIT_TERMINAL_PROMPT: '0',
      // Otherwise even `git status` takes index.lock.
      GIT_OPTIONAL_LOCKS: '0',
      ...env,
    };
  }

  /** Standard output without its final newline. */
  async text(args: readonly string[], call?: GitCall): Promise<string> {
    return (await this.bytes(args, call)).toString().replace(/\n$/, '');
  }

  /** The NUL-terminated fields that a command prints with `-z`. */
  async fields(args: readonly string[], call?: GitCall): Promise<string[]> {
    return (await this.bytes(args, call)).toString().split('\0').slice(0, -1);
  }

  async bytes(args: readonly string[], call?: GitCall): Promise<Buffer> {
    const result = await this.attempt(args, call);
    if (result.exitCode !== 0) throw new GitError(this.directory, args, result);
    return result.stdout;
  }

  /** For commands whose exit code is an answer. Rejects only when git could not start. */
  async attempt(args: readonly string[], call?: GitCall): Promise<GitResult> {
    const { input, timeoutMs } = call ?? {};
    const env = { ...this.environment, ...call?.env };
    const ended = await runInRunner({ args, cwd: path.resolve(this.directory), env, input, timeoutMs });
    if (ended === 'late') return { ...noAnswer(timeoutMs), stdout: Buffer.alloc(0) };
    if (ended) return { ...outcomeOf(ended), stdout: ended.stdout };
    const chunks: Buffer[] = [];
    const ending = await this.execute(args, (chunk) => chunks.push(chunk), call);
    return { ...ending, stdout: Buffer.concat(chunks) };
  }

  /** For output that may be too large to hold. */
  async stream(args: readonly string[], onOutput: (chunk: Buffer) => void, call?: GitCall): Promise<void> {
    const ending = await this.execute(args, onOutput, call);
    if (ending.exitCode !== 0)
      throw new GitError(this.directory, args, { ...ending, stdout: Buffer.alloc(0) });
  }

  /** For a dialogue, such as `update-ref --stdin`. The caller owns the process. */
  spawn(args: readonly string[], env?: GitEnvironment): ChildProcessWithoutNullStreams {
    const child = spawn('git', args, { cwd: this.directory, env: { ...this.environment, ...env } });
    // Git may exit without reading its input; its exit code tells why.
    child.stdin.on('error', () => undefined);
    return child;
  }

  private execute(
    args: readonly string[],
    onOutput: (chunk: Buffer) => void,
    { input, env, timeoutMs }: GitCall = {},
  ): Promise<Omit<GitResult, 'stdout'>> {
    return new Promise((resolve, reject) => {
      const child = this.spawn(args, env);
      const stderr: Buffer[] = [];
      child.on('error', (cause) => reject(this.startFailure(cause)));
      child.on('close', (exitCode, signal) =>
        resolve(outcomeOf({ exitCode, signal, stderr: Buffer.concat(stderr) })),
      );
      if (timeoutMs !== undefined) {
        // Not left to `close`, which waits for whatever git has started, such as ssh.
        const timer = setTimeout(() => {
          child.kill();
          resolve(noAnswer(timeoutMs));
        }, timeoutMs).unref();
        child.on('close', () => clearTimeout(timer));
      }
      child.stdout.on('data', onOutput);
      child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
      child.stdin.end(input);
    });
  }

  private startFailure(cause: Error): CountersignError {
    return existsSync(this.directory)
      ? new CountersignError(
          'UNAVAILABLE',
          `Could not start git (${cause.message}). Check that git 2.38 or later is on PATH.`,
          { cause },
        )
      : new CountersignError(
          'NOT_FOUND',
          `The folder ${this.directory} does not exist. Check the path, or move the folder back.`,
          { cause },
        );
  }
}

function outcomeOf({ exitCode, signal, stderr }: Omit<Ending, 'stdout'>): Omit<GitResult, 'stdout'> {
  return { exitCode: exitCode ?? 128, stderr: signal ? `ended by ${signal}` : stderr.toString() };
}

function noAnswer(timeoutMs = 0): Omit<GitResult, 'stdout'> {
  return { exitCode: 128, stderr: `no answer within ${formatDuration(timeoutMs)}` };
}
