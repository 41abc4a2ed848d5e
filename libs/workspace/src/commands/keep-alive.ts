import type { ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';

/** Whether a child and its pipes keep this process from ending. One that only stands by must not. */
export function keepAlive(child: ChildProcess, isNeeded: boolean): void {
  for (const handle of [child, ...child.stdio.filter((pipe) => pipe instanceof Socket)]) {
    if (isNeeded) handle.ref();
    else handle.unref();
  }
}
