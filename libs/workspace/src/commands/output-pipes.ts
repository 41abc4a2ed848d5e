import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';

interface Pipe {
  readonly reader: Readable;
  /** The descriptor for the child. The caller closes it once the child has its own copy. */
  readonly writer: number;
}

/**
 * Real pipes for a child's output. Node's own are sockets, which Linux refuses to open by name, so a script
 * with `echo > /dev/stderr` would fail here and nowhere else. Null where Node's own will do or must do.
 */
export async function openOutputPipes(): Promise<{ stdout: Pipe; stderr: Pipe } | null> {
  if (process.platform !== 'linux') return null;
  const directory = await mkdtemp(join(tmpdir(), 'countersign-pipes-')).catch(() => null);
  if (directory === null) return null;
  try {
    await promisify(execFile)('mkfifo', ['stdout', 'stderr'], { cwd: directory });
    return { stdout: openPipe(join(directory, 'stdout')), stderr: openPipe(join(directory, 'stderr')) };
  } catch {
    return null;
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

function openPipe(path: string): Pipe {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writer };
}
