import { Args, Field, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Authenticator } from './auth/authenticator';
import { ServerAddress } from './http/server-address';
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
  constructor(
    private readonly config: ServerConfig,
    private readonly address: ServerAddress,
    private readonly authenticator: Authenticator,
  ) {}

  @Query(() => SystemModel, { description: 'The server that answers.' })
  system(): SystemModel {
    return { version: this.config.version, dataFolder: this.config.dataFolder.root };
  }

  @Mutation(() => String, { description: 'A link that signs a browser in. It works for a day.' })
  createSignInLink(
    @Args('path', { type: () => String, defaultValue: '/', description: 'The page to open.' }) path: string,
  ): string {
    const query = new URLSearchParams({ code: this.authenticator.signInCode() });
    if (path !== '/') query.set('next', path);
    return `${this.address.url}/sign-in?${query.toString()}`;
  }
}
