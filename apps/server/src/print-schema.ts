import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { GraphQLSchemaBuilderModule, GraphQLSchemaFactory } from '@nestjs/graphql';
import { lexicographicSortSchema, printSchema as print } from 'graphql';
import { describeRoots } from './platform/graphql/describe-roots';
import { PlatformModule } from './platform/platform.module';
import { WINGS } from './wings';

/** The API as text, from the resolvers alone: it needs no database. */
export async function printSchema(): Promise<string> {
  const providers = [PlatformModule, ...WINGS].flatMap(
    (module) => Reflect.getMetadata('providers', module) as unknown[],
  );
  const app = await NestFactory.createApplicationContext(GraphQLSchemaBuilderModule, {
    logger: false,
    abortOnError: false,
  });
  const schema = await app
    .get(GraphQLSchemaFactory)
    .create(providers.filter((provider): provider is Type => typeof provider === 'function'));
  await app.close();
  return `${print(lexicographicSortSchema(describeRoots(schema)))}\n`;
}
