import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { All, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { currentActor, type Actor } from '../../platform/auth/actor';
import { ForAgents } from '../../platform/auth/for-agents';
import { Needs } from '../../platform/auth/needs';
import { PublicErrors } from '../../platform/http/public-error';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { AgentActor, nameOnBehalf } from '../agent-tokens/agent-actor';
import { PngResult } from './mcp-tool';
import { inputSchemaOf, McpTools } from './mcp-tools';

const INSTRUCTIONS =
  'Countersign keeps each change in a session with its own checkout, runs the checks itself, and lands only what a person has approved. ' +
  'Start a session unless you were given one, record a plan step, make the change, validate, and request review.';

/** Whoever calls here is an agent, even with a person's token. */
function asAgent(actor: Actor): AgentActor {
  if (actor instanceof AgentActor) return actor;
  const reach = { kind: 'project', projectId: null, access: 'write' } as const;
  return new AgentActor(nameOnBehalf('MCP agent', actor), reach, actor.personId);
}

/** Streamable HTTP with no state between requests, so that a restart costs a client nothing. */
@Controller('mcp')
export class McpController {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly errors: PublicErrors,
    private readonly tools: McpTools,
  ) {}

  @All()
  @ForAgents('checked-within')
  @Needs('APPROVER')
  async serve(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const actor = currentActor();
    const gone = new AbortController();
    reply.raw.once('close', () => gone.abort());
    const sdk = await import('@modelcontextprotocol/server');
    const handler = sdk.createMcpHandler(() => {
      const server = new sdk.McpServer(
        { name: 'countersign', version: this.config.version },
        { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
      );
      return this.withTools(server, asAgent(actor), gone.signal);
    });
    await reply.send(await handler.fetch(webRequestOf(request, gone.signal), { parsedBody: request.body }));
  }

  private withTools(server: McpServer, agent: AgentActor, signal: AbortSignal): McpServer {
    for (const tool of this.tools.offeredTo(agent.reach)) {
      const { name, description, readOnly: readOnlyHint = false } = tool;
      const annotations = { readOnlyHint, destructiveHint: false, openWorldHint: false };
      server.registerTool(name, { description, inputSchema: inputSchemaOf(tool), annotations }, (input) =>
        this.resultOf(this.tools.call(agent, tool, input, signal), signal),
      );
    }
    return server;
  }

  private async resultOf(call: Promise<object>, signal: AbortSignal): Promise<CallToolResult> {
    try {
      const result = await call;
      if (result instanceof PngResult)
        return { content: [{ type: 'image', mimeType: 'image/png', data: result.png.toString('base64') }] };
      return { content: [{ type: 'text', text: JSON.stringify(this.redaction.json(result)) }] };
    } catch (error) {
      signal.throwIfAborted();
      const { code, message } = this.errors.from(error);
      return { isError: true, content: [{ type: 'text', text: `${code}: ${message}` }] };
    }
  }
}

/** Without the body, which Fastify has read already. */
function webRequestOf({ url, method, headers, host }: FastifyRequest, signal: AbortSignal): Request {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request(`http://${host}${url}`, { method, headers: pairs, signal });
}
