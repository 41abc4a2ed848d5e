import {
  boundedOutput,
  reachedPaths,
  type PermissionRequest,
  type ToolDescription,
  type ToolOutcome,
} from '@countersign/agents';
import { CountersignError, formatDuration, messageOf, parseUserValue, plainText } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { Database } from '../../platform/database/database';
import { rethrowOutage } from '../../platform/database/outage';
import { digest } from '../../platform/digest';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { PermissionsService } from '../permissions/permissions.service';
import { failure, type Access, type Tool, type ToolCall } from './tool';
import { ToolCallEntity } from './tool-call.entity';
import { ToolRegistry } from './tool-registry';

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const INTERRUPTED =
  'The server stopped during this call, which may have done part of its work. It was not repeated. Look at what it left, then make a new call if that is safe.';

type CallId = Pick<ToolCallEntity, 'ownerId' | 'digest'>;

/** The one way to use a tool: it validates, applies the policy, acts at most once, and cleans the output. */
@Injectable()
export class ToolsService {
  private readonly underWay = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly sandbox: SandboxService,
    private readonly permissions: PermissionsService,
    private readonly registry: ToolRegistry,
  ) {}

  async list({ projectId, access }: { projectId: string; access: Access }): Promise<ToolDescription[]> {
    const tools = await this.registry.list(projectId);
    return tools.filter((tool) => access === 'write' || tool.access === 'read').map(descriptionOf);
  }

  /** For a plan's step. `request` is null when there are problems, or when the tool has no side effect to judge. */
  async vet(
    projectId: string,
    name: string,
    given: unknown,
  ): Promise<{ problems: string[]; request: PermissionRequest | null }> {
    try {
      const tool = await this.registry.get(projectId, name);
      const input = inputFor(tool, given);
      return { problems: [], request: tool.request ? requestOf(tool, input) : null };
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { problems: error.message.split('\n'), request: null };
    }
  }

  /** After `waiting`, call it again with the same key. It throws when `signal` ends a call that can be repeated. */
  call(call: ToolCall): Promise<ToolOutcome> {
    const id = { ownerId: call.scope.owner.id, digest: digest(call.key, call.tool) };
    const once = async (): Promise<ToolOutcome> => {
      const known = await this.database.repository(ToolCallEntity).findOneBy(id);
      if (known) return { outcome: known.outcome ?? 'failed', output: known.output ?? INTERRUPTED };
      const result = await this.attempt(id, call);
      if (result.outcome === 'waiting') return result;
      const output = boundedOutput(this.redaction.text(plainText(result.output.replaceAll('\r\n', '\n'))));
      const finished = { outcome: result.outcome, output };
      await this.database.repository(ToolCallEntity).upsert({ ...id, ...finished }, ['ownerId', 'digest']);
      return { ...result, output };
    };
    return this.underWay.run(`${id.ownerId} ${id.digest}`, () => this.secrets.within(call.scope, once));
  }

  private async attempt(id: CallId, call: ToolCall): Promise<ToolOutcome> {
    try {
      const tool = await this.registry.get(call.scope.projectId, call.tool);
      if (tool.access === 'write' && call.access === 'read') {
        return failure(`${tool.name} can change things, and this work may only read. Go on without it.`);
      }
      const input = inputFor(tool, call.input);
      const request = requestOf(tool, input);
      const { decision, reason } = await this.permissions.rule({
        ...call,
        request: {
          ...request,
          paths: await reachedPaths(call.directory, request.paths, tool.access === 'write'),
        },
        sandboxed: tool.sandboxed && (await this.sandbox.contains()),
        harmless: !tool.request,
      });
      if (decision === 'waiting') return { outcome: 'waiting' };
      if (decision === 'deny') return failure(`Permission denied. ${reason}`);
      call.signal.throwIfAborted();
      if (!tool.repeatable && !(await this.begin(id))) return failure(INTERRUPTED);
      return await runInTime(tool, input, call);
    } catch (error) {
      call.signal.throwIfAborted();
      rethrowOutage(error);
      if (!(error instanceof CountersignError)) this.log.error(`The tool ${call.tool} failed`, error);
      return failure(messageOf(error));
    }
  }

  /** False when another worker has begun it. */
  private async begin({ ownerId, digest }: CallId): Promise<boolean> {
    const inserted = await this.database.query(
      'INSERT INTO tool_calls (owner_id, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING digest',
      [ownerId, digest],
    );
    return inserted.length > 0;
  }
}

async function runInTime(tool: Tool, input: unknown, call: ToolCall): Promise<ToolOutcome> {
  const timeoutMs = call.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const deadline = AbortSignal.timeout(timeoutMs);
  const tooLate = `It timed out after ${formatDuration(timeoutMs)}. If it needs longer, raise its timeout.`;
  try {
    const result = await tool.run(input, { ...call, signal: AbortSignal.any([call.signal, deadline]) });
    return result.outcome === 'failed' && deadline.aborted ? failure(`${result.output}\n${tooLate}`) : result;
  } catch (error) {
    if (deadline.aborted) return failure(tooLate);
    throw error;
  }
}

function inputFor(tool: Tool, given: unknown): unknown {
  return parseUserValue(`The input of ${tool.name}`, given, tool.input);
}

function requestOf(tool: Tool, input: unknown): PermissionRequest {
  const blank = { tool: tool.name, title: `Use ${tool.name}`, paths: [], command: null, details: null };
  return { ...blank, ...tool.request?.(input) };
}

function descriptionOf({ name, description, input, inputSchema }: Tool): ToolDescription {
  const schema: Record<string, unknown> = { ...(inputSchema ?? z.toJSONSchema(input, { io: 'input' })) };
  // Some providers refuse the key.
  delete schema['$schema'];
  return { name, description, inputSchema: schema };
}
