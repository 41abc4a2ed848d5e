import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import { DataSource } from 'typeorm';
import { Authenticator } from './auth/authenticator';
import { Database } from './database/database';
import { graphqlOptions } from './graphql/graphql-options';
import { ErrorFilter } from './http/error.filter';
import { PublicErrors } from './http/public-error';
import { ServerAddress } from './http/server-address';
import { Jobs } from './jobs/jobs';
import { Pause } from './jobs/pause';
import { Journal } from './journal/journal';
import { JournalReader } from './journal/journal-reader';
import { Invalidations } from './live/invalidations';
import { SocketGateway } from './live/socket-gateway';
import { Log } from './log';
import { Redaction } from './redaction';
import { ServerConfig } from './server-config';
import { SystemResolver } from './system.resolver';
import { Drain } from './team/drain';
import { Leases } from './team/leases';
import { Membership } from './team/membership';
import { Peers } from './team/peers';
import { SidePool } from './team/side-pool';

const SHARED = [
  Authenticator,
  Database,
  Drain,
  Invalidations,
  Jobs,
  Journal,
  JournalReader,
  Leases,
  Log,
  Membership,
  Pause,
  Peers,
  PublicErrors,
  Redaction,
  ServerAddress,
  SidePool,
];

/** What every feature stands on. It knows none of them. */
@Module({
  imports: [
    GraphQLModule.forRootAsync<MercuriusDriverConfig>({
      driver: MercuriusDriver,
      inject: [ServerConfig, PublicErrors],
      useFactory: graphqlOptions,
    }),
  ],
  providers: [...SHARED, SocketGateway, SystemResolver, { provide: APP_FILTER, useClass: ErrorFilter }],
  exports: SHARED,
})
export class PlatformModule {
  static with(config: ServerConfig, dataSource: DataSource): DynamicModule {
    return {
      module: PlatformModule,
      global: true,
      providers: [
        { provide: ServerConfig, useValue: config },
        { provide: DataSource, useValue: dataSource },
      ],
      exports: [ServerConfig],
    };
  }
}
