import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { type OnReadOpts, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import type { OutputStream } from './output-tail';

/** Making pipes takes a process, so one makes enough for many commands. */
const PIPES_AT_ONCE = 32;

const READ_BYTES = 65_536;

/** The chunk is only lent: the next read overwrites it, so that a flood of output makes no garbage. */
export type OutputSink = (stream: OutputStream, chunk: Buffer) => void;

interface Pipe {
  readonly reader: Readable;
  /** The descriptor for the child. The caller closes it once the child has its own copy. */
  readonly writer: number;
}

/** Both ends of pipes that no command has had. They have no name any more, and no child inherits them. */
const spares: { reader: number; writer: number }[] = [];
let refill: Promise<void> | undefined;

/**
 * Real pipes for a child's output. Node's own are sockets, which Linux refuses to open by name, so a script
 * with `echo > /dev/stderr` would fail here and nowhere else. Null where Node's own will do or must do.
 */
export async function openOutputPipes(sink?: OutputSink): Promise<{ stdout: Pipe; stderr: Pipe } | null> {
  if (process.platform !== 'linux') return null;
  try {
    return { stdout: await takePipe('stdout', sink), stderr: await takePipe('stderr', sink) };
  } catch {
    return null;
  }
}

async function takePipe(stream: OutputStream, sink: OutputSink | undefined): Promise<Pipe> {
  for (;;) {
    const spare = spares.pop();
    if (spare) {
      // Ahead of need, so that no command waits for it. One that does have to wait learns of a failure.
      if (spares.length < PIPES_AT_ONCE / 2) restock().catch(() => undefined);
      const onread = sink && lendingTo((chunk) => sink(stream, chunk));
      return { ...spare, reader: new Socket({ fd: spare.reader, readable: true, writable: false, onread }) };
    }
    await restock();
  }
}

function restock(): Promise<void> {
  return (refill ??= makeSpares().finally(() => (refill = undefined)));
}

function lendingTo(receive: (chunk: Buffer) => void): OnReadOpts {
  const buffer = Buffer.alloc(READ_BYTES);
  const callback = (length: number): boolean => {
    receive(buffer.subarray(0, length));
    return true;
  };
  return { buffer, callback };
}

async function makeSpares(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'countersign-pipes-'));
  try {
    const paths = Array.from({ length: PIPES_AT_ONCE }, (_, index) => join(directory, String(index)));
    await promisify(execFile)('mkfifo', paths);
    for (const path of paths) {
      const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spares.push({ reader, writer: openSync(path, constants.O_WRONLY) });
    }
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
