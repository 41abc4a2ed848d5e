import type { PermissionRequest, ToolOutcome } from '@countersign/agents';
import { CountersignError } from '@countersign/core';
import type { z } from 'zod';
import type { WorkScope } from '../../base/sessions/work-scope';

export type Access = 'read' | 'write';

export interface ToolCall {
  scope: WorkScope;
  /** The same for each repeat of one call, and different for any other call of its owner. */
  key: string;
  /** The turn that makes the call, unless a plan's step does. */
  turnId?: string;
  tool: string;
  input: unknown;
  /** The project's folder in the workspace, or in a scratch checkout. */
  directory: string;
  access: Access;
  /** Globs, from the project's folder, of what it may change. Default: anything. */
  writes?: string[] | null;
  preApproved?: boolean;
  mayAsk?: boolean;
  timeoutMs?: number;
  signal: AbortSignal;
  /** Gets a command's redacted output while it runs. */
  onOutput?: (text: string) => void;
}

export interface ToolHeading {
  name: string;
  description: string;
  /** A `write` tool is kept from a caller that may only read. */
  access: Access;
}

/** A tool for models and plans. Spread a `ServedTool` into it, and outside agents get it too. */
export interface Tool<Input = unknown> extends ToolHeading {
  input: z.ZodType<Input>;
  /** What a model is shown. Default: `input` as JSON Schema. */
  inputSchema?: Record<string, unknown>;
  /** Running it again does no harm. It must be set on a tool that returns `waiting`. */
  repeatable?: boolean;
  /** It runs a command, in the sandbox where there is one. */
  sandboxed?: boolean;
  /** What the policy judges. A tool without it is allowed, unless a rule names it. */
  request?(input: Input): Pick<PermissionRequest, 'title'> & Partial<PermissionRequest>;
  /** A `CountersignError` that it throws becomes a failed outcome. */
  run(input: Input, call: ToolCall): Promise<ToolOutcome>;
}

/** Infers a tool's input from its schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}

export function success(output: string): ToolOutcome {
  return { outcome: 'succeeded', output };
}

export function failure(output: string): ToolOutcome {
  return { outcome: 'failed', output };
}

export function sessionIdOf({ scope, tool }: ToolCall): string {
  if (scope.sessionId !== null) return scope.sessionId;
  throw new CountersignError('BAD_INPUT', `${tool} works only in a session. Go on without it.`);
}
