import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { OwnAccount } from './own-account';
import { ChangePasswordInput, Me } from './person.model';
import { SignInService } from './sign-in.service';
import { ApiToken, ApiTokenInput, CreateApiTokenInput, NewApiToken } from './token.model';
import { TokensService } from './tokens.service';

/** The only mutations that are open to a viewer. */
@Resolver()
export class OwnAccountResolver {
  constructor(
    private readonly own: OwnAccount,
    private readonly signIn: SignInService,
    private readonly tokens: TokensService,
  ) {}

  @Query(() => Me, { description: 'Whoever is calling.' })
  me(): Promise<Me> {
    return this.own.describe();
  }

  @Query(() => [ApiToken], { description: 'The caller’s tokens, newest first.' })
  apiTokens(
    @Args('all', { type: () => Boolean, defaultValue: false, description: 'Everyone’s, for an admin.' })
    all: boolean,
  ): Promise<ApiToken[]> {
    return this.tokens.list(all);
  }

  @Mutation(() => NewApiToken, { description: 'Makes a token that acts as the caller.' })
  @Needs('VIEWER')
  createApiToken(@Input() input: CreateApiTokenInput): Promise<NewApiToken> {
    return this.tokens.create(input);
  }

  @Mutation(() => ApiToken, {
    description:
      'Ends a token, with the cookies, agents’ tokens and sockets from it. An admin may end anyone’s.',
  })
  @Needs('VIEWER')
  revokeApiToken(@Input() { tokenId }: ApiTokenInput): Promise<ApiToken> {
    return this.tokens.revoke(tokenId);
  }

  @Mutation(() => Me, { description: 'Changes the caller’s password, and signs out their other browsers.' })
  @Needs('VIEWER')
  async changePassword(@Input() input: ChangePasswordInput): Promise<Me> {
    await this.signIn.changePassword(input);
    return this.own.describe();
  }

  @Mutation(() => String, {
    description: 'A link that signs a browser in as the caller. It works for a day.',
  })
  @Needs('VIEWER')
  createSignInLink(
    @Args('path', { type: () => String, defaultValue: '/', description: 'The page to open.' }) path: string,
  ): Promise<string> {
    return this.signIn.createLink(path);
  }
}
