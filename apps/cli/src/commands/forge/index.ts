import { CountersignError, FORGE_KINDS, guessForge, parseRemoteAddress } from '@countersign/core';
import {
  type Client,
  connect,
  defineCommand,
  defineGroup,
  EXIT,
  type Line,
  MARKS,
  optionalArgument,
  type Output,
  repoOption,
  textOption,
} from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import {
  AddForgeDocument,
  type ForgeTestResultFragment,
  ProjectForgeDocument,
  TestForgesDocument,
} from './forge.generated';

export function forgeLine({ ok, url, message }: ForgeTestResultFragment): Line {
  return [ok ? MARKS.good : MARKS.bad, ` ${url}: ${message}`];
}

const add = defineCommand({
  name: 'add',
  summary: 'Add GitHub, GitLab, Gitea or Forgejo to config.yml, and try its token',
  examples: ['forge add', 'forge add https://git.example.com --kind gitea --token-env FORGE_TOKEN'],
  parameters: {
    url: optionalArgument('url', "its home page (default: that of the project's remote)"),
    kind: textOption('--kind <kind>', 'github, gitlab or gitea (default: by its host name)'),
    tokenEnv: textOption(
      '--token-env <name>',
      'the variable that holds its token (default: that of gh or glab)',
    ),
    repo: repoOption,
  },
  async run({ url, kind, tokenEnv, repo }, output) {
    const client = await connect(output);
    const guess = url === undefined ? await ofRemote(client, output, repo) : ofUrl(url);
    const input = { url: guess.url, kind: kind ?? guess.kind ?? unknownKind(guess.url), tokenEnv };
    const { addForge } = await client.request(AddForgeDocument, { input });
    const lines = [`Added ${addForge.name} to config.yml.`, forgeLine(addForge)];
    return { value: addForge, lines, exitCode: addForge.ok ? EXIT.done : EXIT.failed };
  },
});

const test = defineCommand({
  name: 'test',
  summary: 'Try the token of each forge in config.yml',
  examples: ['forge test'],
  parameters: {},
  async run(_, output) {
    const { testForges } = await (await connect(output)).request(TestForgesDocument, {});
    if (testForges.length === 0)
      throw new CountersignError('BAD_INPUT', 'No forge is set up. Add one with: countersign forge add');
    return {
      value: testForges,
      lines: testForges.map(forgeLine),
      exitCode: testForges.every(({ ok }) => ok) ? EXIT.done : EXIT.failed,
    };
  },
});

export const forgeCommands = defineGroup('forge', 'Set up where pull requests and issues are', [add, test]);

async function ofRemote(
  client: Client,
  output: Output,
  repo: string | undefined,
): Promise<{ url: string; kind: string | null }> {
  const { id, name } = await findOrAddProject(client, output, await projectAddress(repo));
  const forge = (await client.request(ProjectForgeDocument, { id })).project?.forge;
  if (forge) return forge;
  throw new CountersignError(
    'BAD_INPUT',
    `${name} has no remote on a forge. Give the address of the forge's home page.`,
  );
}

function ofUrl(url: string): { url: string; kind: string | null } {
  const address = parseRemoteAddress(url);
  return { url, kind: address && guessForge(address).kind };
}

function unknownKind(url: string): never {
  throw new CountersignError(
    'BAD_INPUT',
    `The name of ${url} does not tell what it runs. Give --kind, one of: ${FORGE_KINDS.join(', ')}.`,
  );
}
