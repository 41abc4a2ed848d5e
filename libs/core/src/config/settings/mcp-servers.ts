import { z } from 'zod';
import { textField } from '../fields';

const mcpServerSchema = z
  .object({
    type: z.enum(['stdio', 'http', 'sse']).optional().describe('The transport.'),
    command: textField.optional().describe('The program of a local server.'),
    args: z.array(z.string()).default([]).describe("The program's arguments."),
    env: z.record(z.string(), z.string()).default({}).describe("The program's environment variables."),
    url: textField.optional().describe('The address of a remote server.'),
    headers: z.record(z.string(), z.string()).default({}).describe('HTTP headers for a remote server.'),
  })
  .refine(({ command, url }) => !command !== !url, 'needs either "command" or "url". Give exactly one.')
  .refine(
    ({ type, url }) => type === undefined || (type === 'stdio') === (url === undefined),
    'has a "type" that does not fit: stdio goes with "command", and the others with "url".',
  );

export type McpServerSettings = z.output<typeof mcpServerSchema>;

export const mcpServersSchema = z.record(z.string(), mcpServerSchema);
