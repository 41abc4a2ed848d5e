import 'reflect-metadata';
import { DataFolder, type RestoreDatabase, type StartServer } from '@countersign/workspace';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { SignInRoutes } from './base/accounts/sign-in-routes';
import { loadDatabase } from './operations/maintenance/backup/load-database';
import { Authenticator } from './platform/auth/authenticator';
import { openDataSource } from './platform/database/data-source';
import { Database } from './platform/database/database';
import { shareQueries } from './platform/graphql/shared-queries';
import { guardRoutes } from './platform/http/access';
import { serveActionCenter } from './platform/http/action-center';
import { limitNesting } from './platform/http/body-limits';
import { serveHealth } from './platform/http/health';
import { ServerAddress } from './platform/http/server-address';
import { Jobs } from './platform/jobs/jobs';
import { MIGRATIONS } from './platform/migrations';
import { PlatformModule } from './platform/platform.module';
import { ServerConfig } from './platform/server-config';
import { Drain } from './platform/team/drain';
import { Membership } from './platform/team/membership';
import { WINGS } from './wings';

/** @public The build loads this bundle by its path, as the command does. */
export { printSchema } from './print-schema';

@Module({ imports: WINGS })
class AppModule {}

/** @public */
export const restoreDatabase: RestoreDatabase = (databaseUrl, folder, createdAt) =>
  loadDatabase(databaseUrl, MIGRATIONS, { folder, createdAt });

/** @public */
export const startServer: StartServer = async (options) => {
  const dataFolder = new DataFolder(options.dataFolder);
  const config = new ServerConfig({ ...options, dataFolder, settings: await dataFolder.readSettings() });
  const dataSource = await openDataSource(config.identity.databaseUrl, MIGRATIONS, config.identity.admit);
  const adapter = new FastifyAdapter({ bodyLimit: config.limits.requestBytes, forceCloseConnections: true });
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: AppModule, imports: [PlatformModule.with(config, dataSource)] },
    adapter,
    { logger: false, abortOnError: false },
  );
  try {
    const http = adapter.getInstance<FastifyInstance>();
    guardRoutes(http, config, app.get(Authenticator));
    limitNesting(http);
    shareQueries(http);
    app.get(SignInRoutes).serve(http);
    serveHealth(http, app.get(Database), app.get(Drain));
    await serveActionCenter(http, config.webRoot);
    await app.init();
    await app.get(Membership).join();
    await app.get(Jobs).start();
    await app.get(Membership).announce({ workers: app.get(Jobs).workers(), draining: false });
    await app.listen(options.port, options.host);
  } catch (error) {
    await app.close();
    throw error;
  }
  return {
    url: app.get(ServerAddress).url,
    expelled: app.get(Membership).expelled,
    drain: (cutShort) => app.get(Drain).run(cutShort),
    close: () => app.close(),
  };
};
