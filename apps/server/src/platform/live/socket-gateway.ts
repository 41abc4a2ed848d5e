import type { ClientToServerEvents, Invalidation, ServerToClientEvents } from '@countersign/api';
import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Server, type Socket } from 'socket.io';
import { z } from 'zod';
import { Authenticator } from '../auth/authenticator';
import { foreignRequest } from '../auth/request-origin';
import { guardSockets } from '../auth/socket-access';
import { ServerAddress } from '../http/server-address';
import { ServerConfig } from '../server-config';
import { Invalidations, watchKey } from './invalidations';

const COALESCE_MS = 20;

const watchSchema = z.object({ kind: z.string().max(64), id: z.string().max(128).nullish() });

type Client = Socket<ClientToServerEvents, ServerToClientEvents>;

/** Passes invalidations on to the sockets that watch them. A burst about one thing becomes one event. */
@Injectable()
export class SocketGateway implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly io = new Server<ClientToServerEvents, ServerToClientEvents>({ serveClient: false });
  private readonly pending = new Map<string, Invalidation>();

  constructor(
    private readonly config: ServerConfig,
    private readonly address: ServerAddress,
    private readonly authenticator: Authenticator,
    private readonly invalidations: Invalidations,
  ) {}

  onApplicationBootstrap(): void {
    this.attach();
    guardSockets(this.io, this.authenticator, this.invalidations);
    this.io.on('connection', (socket) => {
      onWatchEvent(socket, 'watch', (room) => socket.join(room));
      onWatchEvent(socket, 'unwatch', (room) => socket.leave(room));
    });
    this.invalidations.events.on('invalidate', (invalidation) => {
      this.queue(invalidation);
    });
    // Clients fetch again when they reconnect.
    this.invalidations.events.on('gap', () => this.io.engine.close());
  }

  beforeApplicationShutdown(): void {
    this.io.engine.close();
  }

  private attach(): void {
    const { httpServer } = this.address;
    this.io.attach(httpServer, {
      maxHttpBufferSize: 16_384,
      allowRequest: (request, done) => {
        const foreign = foreignRequest(request.headers, this.config);
        done(foreign, foreign === null);
      },
    });
    // Socket.IO would refuse an upgrade with 400.
    httpServer.prependListener('upgrade', (request, socket) => {
      if (foreignRequest(request.headers, this.config)) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
  }

  private queue(invalidation: Invalidation): void {
    if (this.pending.size === 0) {
      setTimeout(() => {
        for (const [room, event] of this.pending) this.io.to([room, event.kind]).emit('invalidate', event);
        this.pending.clear();
      }, COALESCE_MS);
    }
    this.pending.set(watchKey(invalidation), invalidation);
  }
}

function onWatchEvent(socket: Client, event: 'watch' | 'unwatch', apply: (room: string) => unknown): void {
  socket.on(event, (payload: unknown, done: unknown) => {
    const watch = watchSchema.safeParse(payload).data;
    if (watch) apply(watchKey({ kind: watch.kind, id: watch.id ?? undefined }));
    if (typeof done === 'function') (done as () => void)();
  });
}
