import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { keepAlive } from '../commands/keep-alive';
import { type Git, GitError } from './git';

const ARGUMENTS = ['cat-file', '--batch'];
const IDLE_MS = 60_000;

/** One `git cat-file` that stays while it is in use, because starting git costs more than a small checkpoint. */
export class ObjectReader {
  private dialogue: Dialogue | undefined;

  constructor(private readonly git: Git) {}

  /** Null when there is no such object. */
  read(id: string): Promise<Buffer | null> {
    // Anything else could be taken for two questions, and put all later answers out of step.
    if (!/^[0-9a-f]+$/.test(id)) return Promise.resolve(null);
    if (!this.dialogue?.isOpen) this.dialogue = new Dialogue(this.git);
    return this.dialogue.ask(id);
  }
}

class Dialogue {
  isOpen = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting: PromiseWithResolvers<Buffer | null>[] = [];
  private readonly idle = setTimeout(() => this.close(), IDLE_MS).unref();
  private unread: Buffer[] = [];
  private missingBytes = 0;

  constructor(git: Git) {
    let stderr = '';
    const fail = (exitCode: number | null): void => {
      this.close();
      const error = new GitError(git.directory, ARGUMENTS, {
        exitCode: exitCode ?? 128,
        stderr,
        stdout: Buffer.alloc(0),
      });
      for (const { reject } of this.waiting.splice(0)) reject(error);
    };
    this.child = git.spawn(ARGUMENTS);
    this.child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    this.child.stderr.on('data', (chunk: Buffer) => (stderr = chunk.toString()));
    this.child.on('error', (error) => (stderr = error.message));
    this.child.on('close', fail);
  }

  ask(id: string): Promise<Buffer | null> {
    const answer = Promise.withResolvers<Buffer | null>();
    this.waiting.push(answer);
    this.idle.refresh();
    keepAlive(this.child, true);
    this.child.stdin.write(`${id}\n`);
    return answer.promise;
  }

  /** Git answers what it was asked before it ends. It also ends when we do. */
  private close(): void {
    this.isOpen = false;
    clearTimeout(this.idle);
    this.child.stdin.end();
  }

  /** An answer is a line "ID TYPE SIZE", the content and a newline; or only a line "ID missing". */
  private receive(chunk: Buffer): void {
    this.unread.push(chunk);
    this.missingBytes -= chunk.length;
    if (this.missingBytes > 0) return;
    let rest = Buffer.concat(this.unread);
    for (let start = rest.indexOf('\n') + 1; start > 0; start = rest.indexOf('\n') + 1) {
      const size = Number(rest.toString('latin1', 0, start).split(' ')[2]);
      const end = Number.isNaN(size) ? start : start + size + 1;
      this.missingBytes = end - rest.length;
      if (this.missingBytes > 0) break;
      this.waiting.shift()?.resolve(end === start ? null : rest.subarray(start, end - 1));
      rest = rest.subarray(end);
      this.missingBytes = 0;
    }
    this.unread = [rest];
    keepAlive(this.child, this.waiting.length > 0);
  }
}
