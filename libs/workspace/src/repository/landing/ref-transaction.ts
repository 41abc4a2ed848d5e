import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { Git } from '../../git';
import { branchRef, SYNCED } from '../user-git';
import type { Landing } from './landing';

/** A compare-and-swap of a branch, held open. If this process dies, git sees its input end and lets go. */
export class RefTransaction {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly prepared: Promise<void>;
  /** Settles when git has exited: with its complaint, or null. */
  private readonly ended: Promise<string | null>;

  constructor(git: Git, { branch, from, to }: Landing) {
    const child = git.spawn([...SYNCED, 'update-ref', '-m', 'countersign: land', '--stdin', '-z']);
    const stderr = text(child.stderr);
    this.child = child;
    this.ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('close', (code) => resolve(code === 0 ? null : stderr));
    });
    this.prepared = new Promise((resolve) => {
      let replies = '';
      child.stdout.on('data', (chunk: Buffer) => {
        replies += chunk.toString();
        if (replies.includes('prepare: ok')) resolve();
      });
    });
    child.stdin.write(`start\0update ${branchRef(branch)}\0${to}\0${from}\0prepare\0`);
  }

  /** Null once the ref is locked; otherwise why git refused. */
  refusal(): Promise<string | null> {
    return Promise.race([this.prepared.then(() => null), this.ended.then((complaint) => complaint ?? '')]);
  }

  async commit(): Promise<void> {
    this.child.stdin.end('commit\0');
    const complaint = await this.ended;
    if (complaint !== null) throw new Error(complaint.trim() || 'git update-ref was ended');
  }

  /** Gives the transaction up, unless it was committed. */
  async close(): Promise<void> {
    this.child.stdin.end();
    await this.ended;
  }
}
