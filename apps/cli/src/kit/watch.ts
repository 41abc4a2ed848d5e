import type { ClientToServerEvents, ServerToClientEvents, Watch } from '@countersign/api';
import { CountersignError } from '@countersign/core';
import { agentThroughProxy } from '@countersign/workspace';
import type { Socket } from 'socket.io-client';
import type { Client } from './client';
import { Interrupted } from './exit-codes';

const RECONNECTION_ATTEMPTS = 8;

type LiveSocket = Socket<ServerToClientEvents, ClientToServerEvents>;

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
  const abandoned = Promise.withResolvers<never>();
  const interrupt = (): void => {
    abandoned.reject(new Interrupted(`Stopped waiting; the server works on. See: ${options.resumeWith}`));
  };
  const onLost = (): void => {
    const message = `Lost the server at ${client.url}. Pick up again with: ${options.resumeWith}`;
    abandoned.reject(new CountersignError('UNAVAILABLE', message));
  };

  let stale = Promise.withResolvers<undefined>();
  let socket: LiveSocket | undefined;
  process.on('SIGINT', interrupt);
  try {
    for (;;) {
      const state = await Promise.race([abandoned.promise, options.read()]);
      if (options.until(state)) return state;
      socket ??= await subscribe(client, options.watches, {
        onStale: () => stale.resolve(undefined),
        onLost,
      });
      await Promise.race([abandoned.promise, stale.promise]);
      // Renewed before the read, so that any number of events during it lead to one more.
      stale = Promise.withResolvers();
    }
  } finally {
    process.off('SIGINT', interrupt);
    socket?.close();
  }
}

async function subscribe(
  { url, token }: Client,
  watches: Watch[],
  { onStale, onLost }: Record<'onStale' | 'onLost', () => void>,
): Promise<LiveSocket> {
  const { io } = await import('socket.io-client');
  const socket: LiveSocket = io(url, {
    auth: { token },
    transports: ['websocket'],
    // It is handed to `ws`, which takes an agent. The library's type says otherwise, for the browser's sake.
    agent: agentThroughProxy(url) as unknown as string,
    reconnectionAttempts: RECONNECTION_ATTEMPTS,
  });
  socket.on('invalidate', onStale);
  // Whatever changed before a watch was in force, or while the socket was away, sent no event.
  socket.on('connect', () => {
    for (const watch of watches) socket.emit('watch', watch, onStale);
  });
  // An inactive socket was turned away by the server, and does not try again.
  for (const event of ['connect_error', 'disconnect'] as const) {
    socket.on(event, () => {
      if (!socket.active) onLost();
    });
  }
  socket.io.on('reconnect_failed', onLost);
  return socket;
}
