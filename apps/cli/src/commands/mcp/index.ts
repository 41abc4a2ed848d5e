import { connect, defineCommand, type Output, repoOption, textOption } from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { CreateAgentTokenDocument, RevokeAgentTokenDocument } from './mcp.generated';

export const mcpCommand = defineCommand({
  name: 'mcp',
  summary: 'Serve an agent in your own terminal over MCP, on standard input and output',
  details:
    "Give this command to the agent as an MCP server. It can start and work in this project's sessions, " +
    'and it cannot approve, land, waive or answer.',
  examples: ['mcp', 'mcp --repo ~/code/shop --name codex'],
  parameters: {
    repo: repoOption,
    name: textOption('--name <name>', 'what the journal calls the agent (default: MCP agent)'),
  },
  async run({ repo, name }, output) {
    const { bridge } = await import('./bridge');
    const { COUNTERSIGN_MCP_URL: url, COUNTERSIGN_MCP_TOKEN: token } = process.env;
    // An agent that Countersign started has a token already, and no data folder to get another from.
    if (url && token) await bridge(new URL(url), token);
    else await withProjectToken(output, { repo, name }, bridge);
    return { value: null, lines: [] };
  },
});

async function withProjectToken(
  output: Output,
  { repo, name }: { repo: string | undefined; name: string | undefined },
  work: (url: URL, token: string) => Promise<void>,
): Promise<void> {
  const folder = await projectAddress(repo);
  const client = await connect(output);
  const { id: projectId } = await findOrAddProject(client, output, folder);
  const { token } = (await client.request(CreateAgentTokenDocument, { input: { projectId, name } }))
    .createAgentToken;
  try {
    await work(new URL('/mcp', client.url), token);
  } finally {
    await client.request(RevokeAgentTokenDocument, { input: { token } });
  }
}
