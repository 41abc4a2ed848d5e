import { Field, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { ServerConfig } from './server-config';

@ObjectType('System', { description: 'The server that answers.' })
export class SystemModel {
  @Field(() => String, { description: "Countersign's version." })
  version!: string;

  @Field(() => String, { description: 'The folder that holds its configuration, stores and workspaces.' })
  dataFolder!: string;
}

@Resolver()
export class SystemResolver {
  constructor(private readonly config: ServerConfig) {}

  @Query(() => SystemModel, { description: 'The server that answers.' })
  system(): SystemModel {
    return { version: this.config.version, dataFolder: this.config.dataFolder.root };
  }
}
