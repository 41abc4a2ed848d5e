import { titleOf } from '@countersign/core';
import { connect, defineCommand, defineGroup, EXIT, repoOption, table, withSpinner } from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { McpSourcesDocument, ToolsDocument } from './tool.generated';

const list = defineCommand({
  name: 'list',
  summary: 'List the tools that plans and the built-in agent can use',
  details: 'It starts the MCP servers, and exits 1 when one fails. The others still work.',
  examples: ['tool list', 'tool list --json'],
  parameters: { repo: repoOption },
  async run({ repo }, output) {
    const folder = await projectAddress(repo);
    const client = await connect(output);
    const { id: projectId } = await findOrAddProject(client, output, folder);
    const { mcpSources } = await withSpinner(output, 'Asking the MCP servers', () =>
      client.request(McpSourcesDocument, { probe: true }),
    );
    const { tools } = await client.request(ToolsDocument, { projectId });
    for (const { name, error, warnings } of mcpSources) {
      if (error) output.warn(error);
      for (const warning of warnings) output.warn(`${name}: ${warning}`);
    }
    return {
      value: { tools, mcpSources },
      lines: table(
        ['tool', 'description'],
        tools.map(({ name, description }) => [name, titleOf(description)]),
      ),
      exitCode: mcpSources.some(({ status }) => status === 'FAILED') ? EXIT.failed : EXIT.done,
    };
  },
});

export const toolCommands = defineGroup('tool', 'List the tools, those of MCP servers too', [list]);
