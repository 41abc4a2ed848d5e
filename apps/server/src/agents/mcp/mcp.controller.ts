import { CountersignError } from '@countersign/core';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { All, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import type { WorkScope } from '../../base/sessions/work-scope';
import { actAs, currentActor, type Actor } from '../../platform/auth/actor';
import { ForAgents } from '../../platform/auth/for-agents';
import { Needs } from '../../platform/auth/needs';
import { PublicErrors } from '../../platform/http/public-error';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { AgentActor, nameOnBehalf, type Reach } from '../agent-tokens/agent-actor';
import { ReachService } from '../agent-tokens/reach.service';
import { PermissionsService } from '../permissions/permissions.service';
import { PngResult, type ServedTool } from '../tools/served-tool';
import { ToolRegistry } from '../tools/tool-registry';

const INSTRUCTIONS =
  'Countersign keeps each change in a session with its own checkout, runs the checks itself, and lands only what a person has approved. ' +
  'Start a session unless you were given one, record a plan step, make the change, validate, and request review.';

const SUBJECT_FIELDS = {
  session: { sessionId: z.string().optional().describe('Leave it out if Countersign started you.') },
  project: { projectId: z.string().optional().describe("Default: your token's own.") },
};
const subjectSchema = z.object({ ...SUBJECT_FIELDS.session, ...SUBJECT_FIELDS.project });

/** Whoever calls here is an agent, even with a person's token. */
function asAgent(actor: Actor): AgentActor {
  if (actor instanceof AgentActor) return actor;
  const reach = { kind: 'project', projectId: null, access: 'write' } as const;
  return new AgentActor(nameOnBehalf('MCP agent', actor), reach, actor.personId);
}

/** Serves the tool registry over streamable HTTP. It keeps no state, so a restart costs a client nothing. */
@Controller('mcp')
export class McpController {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly errors: PublicErrors,
    private readonly tools: ToolRegistry,
    private readonly secrets: ProjectSecrets,
    private readonly reaches: ReachService,
    private readonly permissions: PermissionsService,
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
    for (const tool of this.tools.servedTo(agent.reach)) {
      const { name, description, served } = tool;
      const annotations = {
        readOnlyHint: served.readOnly ?? false,
        destructiveHint: false,
        openWorldHint: false,
      };
      const inputSchema = z.strictObject({ ...SUBJECT_FIELDS[served.subject], ...served.input });
      server.registerTool(name, { description, inputSchema, annotations }, (input) =>
        actAs(agent, () => this.call(tool, input, agent.reach, signal)),
      );
    }
    return server;
  }

  private async call(
    { name, served }: ServedTool,
    input: Record<string, unknown>,
    reach: Reach,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const refuse = (error: unknown): CallToolResult => {
      signal.throwIfAborted();
      const { code, message } = this.errors.from(error);
      return { isError: true, content: [{ type: 'text', text: this.redaction.text(`${code}: ${message}`) }] };
    };
    const within = (scope: WorkScope, run: () => Promise<object>): Promise<CallToolResult> =>
      this.secrets.within(scope, () => this.resultOf(name, scope, run).catch(refuse));
    try {
      const { sessionId, projectId } = subjectSchema.parse(input);
      if (served.subject === 'project') {
        const scope = await this.reaches.projectScope(reach, projectId);
        return await within(scope, () => served.run(input, { reach, scope, signal }));
      }
      const session = await this.reaches.session(reach, sessionId);
      const scope = this.reaches.sessionScope(reach, session);
      return await within(scope, () => served.run(input, { reach, scope, session, signal }));
    } catch (error) {
      return refuse(error);
    }
  }

  private async resultOf(
    name: string,
    scope: WorkScope,
    run: () => Promise<object>,
  ): Promise<CallToolResult> {
    const denial = await this.permissions.denialOf(scope, name);
    if (denial !== null) throw new CountersignError('FORBIDDEN', `${denial} Go on without ${name}.`);
    const result = await run();
    if (result instanceof PngResult)
      return { content: [{ type: 'image', mimeType: 'image/png', data: result.png.toString('base64') }] };
    return { content: [{ type: 'text', text: JSON.stringify(this.redaction.json(result)) }] };
  }
}

/** Without the body, which Fastify has read already. */
function webRequestOf({ url, method, headers, host }: FastifyRequest, signal: AbortSignal): Request {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request(`http://${host}${url}`, { method, headers: pairs, signal });
}
