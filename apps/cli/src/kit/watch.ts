import type { ClientToServerEvents, ServerToClientEvents, Watch } from '@countersign/api';
import { CountersignError } from '@countersign/core';
import type { Socket } from 'socket.io-client';
import type { Client } from './client';
import { Interrupted } from './exit-codes';

const RECONNECTION_ATTEMPTS = 8;

interface WatchOptions<State> {
  watches: Watch[];
  /** Called at the start and after invalidations, never twice at once. */
  read(): Promise<State>;
  until(state: State): boolean;
  /** The command that picks the work up again after Ctrl-C or a lost server. */
  resumeWith: string;
}

/** Reads some state again each time that the server calls it stale, until it is what the caller waits for. */
export async function watchUntil<State>(client: Client, options: WatchOptions<State>): Promise<State> {
  const first = await options.read();
  if (options.until(first)) return first;

  const { io } = await import('socket.io-client');
  const socket: Socket<ServerToClientEvents, ClientToServerEvents> = io(client.url, {
    auth: { token: client.token },
    transports: ['websocket'],
    reconnectionAttempts: RECONNECTION_ATTEMPTS,
  });
  const staleness = new Staleness();
  const lose = (): void => {
    const message = `Lost the server at ${client.url}. Pick up again with: ${options.resumeWith}`;
    staleness.abort(new CountersignError('UNAVAILABLE', message));
  };
  const interrupt = (): void => {
    staleness.abort(new Interrupted(`Stopped waiting; the server works on. See: ${options.resumeWith}`));
  };

  socket.on('invalidate', () => staleness.mark());
  // Whatever changed before a watch was in force, or while the socket was away, sent no event.
  socket.on('connect', () => {
    for (const watch of options.watches) socket.emit('watch', watch, () => staleness.mark());
  });
  // An inactive socket was turned away by the server, and does not try again.
  for (const event of ['connect_error', 'disconnect'] as const) {
    socket.on(event, () => {
      if (!socket.active) lose();
    });
  }
  socket.io.on('reconnect_failed', lose);
  process.once('SIGINT', interrupt);
  try {
    for (;;) {
      await staleness.next();
      const state = await options.read();
      if (options.until(state)) return state;
    }
  } finally {
    process.off('SIGINT', interrupt);
    socket.close();
  }
}

/** Any number of marks made during one read lead to one more read. */
class Staleness {
  private signal = Promise.withResolvers<void>();
  private failure?: Error;

  mark(): void {
    this.signal.resolve();
  }

  abort(failure: Error): void {
    this.failure ??= failure;
    this.mark();
  }

  async next(): Promise<void> {
    await this.signal.promise;
    if (this.failure) throw this.failure;
    this.signal = Promise.withResolvers();
  }
}
