import { z } from 'zod';
import type { SessionEntity } from '../../base/sessions/session.entity';
import type { WorkScope } from '../../base/sessions/work-scope';
import type { Reach } from '../agent-tokens/agent-actor';
import type { ToolHeading } from './tool';

/** Most clients give up on a call after a minute. */
const LONGEST_WAIT_SECONDS = 50;

interface McpCall {
  reach: Reach;
  /** The token reaches it; that has been checked. */
  scope: WorkScope;
  signal: AbortSignal;
}

export interface SessionCall extends McpCall {
  session: SessionEntity;
}

/** A result that is sent as a picture, where any other is sent as JSON. */
export class PngResult {
  constructor(readonly png: Buffer) {}
}

interface Serving<Shape extends z.ZodRawShape, Call> {
  /** It leaves no trace, so a client need not ask before it. */
  readOnly?: boolean;
  /** Kept from agents that Countersign started. */
  projectTokensOnly?: boolean;
  input: Shape;
  /** The result is redacted and sent as JSON. What it throws becomes the tool's error. */
  run(input: z.output<z.ZodObject<Shape>>, call: Call): Promise<object>;
}

/** A tool that outside agents reach over MCP. None may approve, land, waive or answer. */
export interface ServedTool extends ToolHeading {
  served:
    | (Serving<z.ZodRawShape, SessionCall> & { subject: 'session' })
    | (Serving<z.ZodRawShape, McpCall> & { subject: 'project' });
}

/** A tool on one session. Its input gains `sessionId`. */
export function sessionTool<Shape extends z.ZodRawShape>(
  tool: ToolHeading & Serving<Shape, SessionCall>,
): ServedTool {
  const { name, description, access, ...serving } = tool;
  return { name, description, access, served: { ...serving, subject: 'session' } };
}

/** A tool that needs no session. Its input gains `projectId`. */
export function projectTool<Shape extends z.ZodRawShape>(
  tool: ToolHeading & Serving<Shape, McpCall>,
): ServedTool {
  const { name, description, access, ...serving } = tool;
  return { name, description, access, served: { ...serving, subject: 'project' } };
}

export const waitSecondsField = z
  .number()
  .min(0)
  .max(LONGEST_WAIT_SECONDS)
  .default(LONGEST_WAIT_SECONDS)
  .describe('How long to wait before returning what is known so far.');

/** Waits for something, and gives up quietly after `seconds`. */
export async function waitAtMost(
  seconds: number,
  { signal }: McpCall,
  wait: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const deadline = AbortSignal.timeout(Math.round(seconds * 1000));
  await wait(AbortSignal.any([signal, deadline])).catch((error: unknown) => {
    if (!deadline.aborted) throw error;
  });
}
