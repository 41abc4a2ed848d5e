import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { actAs } from '../../platform/auth/actor';
import type { AgentActor, Reach } from '../agent-tokens/agent-actor';
import { ReachService } from '../agent-tokens/reach.service';
import { PermissionsService } from '../permissions/permissions.service';
import type { McpTool } from './mcp-tool';

const SUBJECT_FIELDS = {
  session: { sessionId: z.string().optional().describe('Leave it out if Countersign started you.') },
  project: { projectId: z.string().optional().describe("Default: your token's own.") },
};
const subjectSchema = z.object({ ...SUBJECT_FIELDS.session, ...SUBJECT_FIELDS.project });

export function inputSchemaOf(tool: McpTool): z.ZodObject {
  return z.strictObject({ ...SUBJECT_FIELDS[tool.subject], ...tool.input });
}

/** The tools of the MCP server, and the checks that every call of one passes. */
@Injectable()
export class McpTools {
  private readonly tools: McpTool[] = [];

  constructor(
    private readonly reaches: ReachService,
    private readonly permissions: PermissionsService,
  ) {}

  /** Call it in `onModuleInit`. Never add one that approves, lands, waives or answers. */
  add(...tools: McpTool[]): void {
    this.tools.push(...tools);
  }

  offeredTo({ kind, access }: Reach): McpTool[] {
    return this.tools.filter(
      (tool) =>
        (access === 'write' || tool.access === 'read') && (kind === 'project' || !tool.projectTokensOnly),
    );
  }

  /** `tool` is one of those offered to the agent, and `input` has passed its schema. */
  call(
    agent: AgentActor,
    tool: McpTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<object> {
    const { reach } = agent;
    const { sessionId, projectId } = subjectSchema.parse(input);
    return actAs(agent, async () => {
      if (tool.subject === 'project') {
        const scope = await this.reaches.projectScope(reach, projectId);
        await this.requireNoDenial(scope.projectId, tool);
        return tool.run(input, { reach, scope, signal });
      }
      const session = await this.reaches.session(reach, sessionId);
      await this.requireNoDenial(session.projectId, tool);
      return tool.run(input, { reach, scope: this.reaches.sessionScope(reach, session), session, signal });
    });
  }

  private async requireNoDenial(projectId: string, { name }: McpTool): Promise<void> {
    const reason = await this.permissions.denialOf({ projectId }, name);
    if (reason !== null) throw new CountersignError('FORBIDDEN', `${reason} Go on without ${name}.`);
  }
}
