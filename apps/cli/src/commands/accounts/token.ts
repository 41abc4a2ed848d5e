import { shortId } from '@countersign/core';
import {
  argument,
  connect,
  defineCommand,
  defineGroup,
  flag,
  integerOption,
  localTime,
  table,
} from '../../kit';
import { ApiTokensDocument, CreateApiTokenDocument, RevokeApiTokenDocument } from './accounts.generated';

const create = defineCommand({
  name: 'create',
  summary: 'Make a token that acts as you',
  details: 'Make your first one in the Action Center, under Settings, Tokens.',
  examples: ['token create laptop', 'token create "nightly script" --days 30'],
  parameters: {
    name: argument('name', 'what it is for'),
    days: integerOption('--days <n>', 'how long it works (default: until revoked)', { min: 1, max: 3650 }),
  },
  async run(input, output) {
    const client = await connect(output);
    const { createApiToken } = await client.request(CreateApiTokenDocument, { input });
    output.tell(`It is shown only now. Use it as COUNTERSIGN_TOKEN, with COUNTERSIGN_URL=${client.url}`);
    return { value: createApiToken, lines: [createApiToken.secret] };
  },
});

const list = defineCommand({
  name: 'list',
  summary: 'List your tokens',
  examples: ['token list', 'token list --all'],
  parameters: { all: flag('--all', "everyone's, for an admin") },
  async run(variables, output) {
    const { apiTokens } = await (await connect(output)).request(ApiTokensDocument, variables);
    const rows = apiTokens.map(({ id, owner, lastUsedAt, expiresAt, name }) => [
      shortId(id),
      owner,
      lastUsedAt ? localTime(lastUsedAt) : 'never',
      expiresAt ? localTime(expiresAt) : 'never',
      name,
    ]);
    return {
      value: apiTokens,
      lines:
        rows.length > 0
          ? table(['id', 'owner', 'last used', 'expires', 'name'], rows)
          : ['None. Make one with: countersign token create NAME'],
    };
  },
});

const revoke = defineCommand({
  name: 'revoke',
  summary: 'End a token, and the sign-ins that came from it',
  examples: ['token revoke 7be01d44'],
  parameters: { tokenId: argument('token', "the token's id, or a unique prefix of it") },
  async run(input, output) {
    const { revokeApiToken: token } = await (
      await connect(output)
    ).request(RevokeApiTokenDocument, { input });
    return { value: token, lines: [`Revoked the token of ${token.owner}: ${token.name}`] };
  },
});

export const tokenCommands = defineGroup('token', 'Make, list and revoke personal API tokens', [
  create,
  list,
  revoke,
]);
