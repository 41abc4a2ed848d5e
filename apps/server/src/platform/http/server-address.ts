import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { ServerConfig } from '../server-config';

@Injectable()
export class ServerAddress {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly config: ServerConfig,
  ) {}

  get httpServer(): Server {
    return this.adapterHost.httpAdapter.getHttpServer() as Server;
  }

  /** For a job, which may start before the server listens. */
  async whenListening(): Promise<string> {
    if (!this.httpServer.listening) await once(this.httpServer, 'listening');
    return this.url;
  }

  /** Where people reach the server: what every link begins with. */
  get publicUrl(): string {
    return this.config.proxy.publicUrl ?? this.url;
  }

  /** Where this machine reaches the server. Known once it listens. */
  get url(): string {
    const address = this.httpServer.address();
    if (address === null || typeof address === 'string') throw new Error('The server is not listening yet.');
    const host = ['0.0.0.0', '::'].includes(this.config.host) ? '127.0.0.1' : this.config.host;
    return `http://${isIPv6(host) ? `[${host}]` : host}:${address.port}`;
  }
}
