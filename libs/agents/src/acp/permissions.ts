import { createHash } from 'node:crypto';
import type {
  PermissionOption,
  RequestPermissionResponse,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { TurnHost, TurnRequest } from '../agent';
import { boundedOutput, reachedPaths } from '../tools';
import { MCP_SERVER_NAME } from './acp-connection';
import type { AcpState } from './acp-state';
import { describeCall, isEdit } from './tool-calls';

const ours = z.literal(MCP_SERVER_NAME);
const ourToolName = z.string().startsWith(`mcp__${MCP_SERVER_NAME}__`);

/** How agents mark a call to our own MCP server, in fields that their model does not write. */
const ownCallSchema = z.union([
  z.object({ name: ourToolName }),
  z.object({ _meta: z.object({ toolName: ourToolName }) }),
  z.object({ _meta: z.object({ claudeCode: z.object({ toolName: ourToolName }) }) }),
  z.object({ _meta: z.object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: ours }) }) }) }),
  z.object({ _meta: z.object({ is_mcp_tool_call: z.literal(true) }), rawInput: z.object({ server: ours }) }),
]);

/** Puts a call to the permission policy, and notes the result in `state`. */
export async function decide(
  call: ToolCallUpdate,
  turn: TurnRequest,
  host: TurnHost,
  { turn: soFar }: AcpState,
): Promise<'allow' | 'deny' | 'waiting'> {
  // The server limits those by the agent's token.
  if (ownCallSchema.safeParse(call).success) return 'allow';
  if (turn.access === 'read' && isEdit(call)) return 'deny';
  const request = describeCall(call, turn.directory);
  const { tool, title, paths, command, details } = request;
  // A new process gives the same call a new id. Under a key made of its content, it finds the answer.
  const content = JSON.stringify([tool, paths, command ?? details ?? title]);
  const digest = createHash('sha256').update(content).digest('hex').slice(0, 24);
  const times = soFar.allowed[digest] ?? 0;
  const decision = await host.permit(`${digest}-${times}`, {
    ...request,
    paths: await reachedPaths(turn.directory, paths, call.kind === 'delete' || call.kind === 'move'),
  });
  // A yes is for once. A no stands for the rest of the turn.
  if (decision === 'allow') soFar.allowed[digest] = times + 1;
  const asked = boundedOutput(command ?? `${title}\n${details ?? ''}`);
  soFar.asking = decision === 'waiting' ? host.redactor.redact(asked) : null;
  return decision;
}

/** Never "always": the agent would stop asking, and the policy would no longer be heard. */
export function responseFor(
  decision: 'allow' | 'deny' | 'cancel',
  options: readonly PermissionOption[],
): RequestPermissionResponse {
  const wanted = { allow: 'allow_once', deny: 'reject_once', cancel: null }[decision];
  const option = options.find(({ kind }) => kind === wanted);
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}
