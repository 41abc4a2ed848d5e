import type { Attachment, Redactor } from '@countersign/core';
import type { Sandbox } from '@countersign/workspace';
import type { PermissionRequest, ToolDescription, ToolOutcome } from './tool-call';
import type { Spending, TranscriptEvent } from './transcript';

/** What fills a role: a model with our tools, an ACP agent, or a plain command. */
export interface Agent {
  takeTurn(turn: TurnRequest, host: TurnHost): Promise<TurnOutcome>;
}

/** What a person chose for one task, in the agent's own words. Null leaves it to the agent's settings. */
export interface Tuning {
  model: string | null;
  effort: string | null;
}

/** The values that an agent takes for each. */
export type Offers = Record<keyof Tuning, { value: string; name: string }[]>;

/** What goes with a turn's prompt. Send it, but never save or emit it: it can be erased. */
export interface Enclosures {
  turnId: string;
  /** More to know, such as memories. May be empty. */
  context: string;
  attachments: Attachment[];
}

/** One prompt of a conversation, and all that the agent does until it replies. */
export interface TurnRequest extends Enclosures {
  conversationId: string;
  /** What the role is for, and what it must know of the repository. */
  instructions: string;
  prompt: string;
  /** Those of every turn before this one, as they are now. */
  earlier: Enclosures[];
  /** The turns before this one that got a reply, for an agent that has no `state` of them. */
  history: { turnId: string; prompt: string; reply: string }[];
  /** The turn was begun before: it waited for a person, or its worker stopped. */
  resumed: boolean;
  /** The session's workspace; for `read`, a scratch checkout whose changes are thrown away. */
  directory: string;
  access: 'read' | 'write';
  /** What this agent last passed to `saveState` in this conversation, or null. */
  state: unknown;
  /** A JSON Schema for the reply. An agent may ignore it, so the caller validates. */
  replySchema: Record<string, unknown> | null;
  signal: AbortSignal;
}

/** All that an agent can ask of Countersign during a turn. */
export interface TurnHost {
  readonly redactor: Redactor;
  emit(event: TranscriptEvent): void;
  /** JSON from which the conversation can go on in another process. */
  saveState(state: unknown): Promise<void>;
  /** Puts one call to a model on record, or as much as an outside agent reports at once. */
  spend(usage: Spending): Promise<void>;
  /** False when the turn is paused, a budget is used up, or it has new files: end it as `waiting`. True when it is begun. */
  mayGoOn(): Promise<boolean>;
  /** What a person has said to the agent since the last call. */
  takeSteering(): Promise<string[]>;
  listTools(): Promise<ToolDescription[]>;
  /** After `waiting`, end the turn so. Once it is resumed, make the same call again under the same id. */
  callTool(callId: string, name: string, input: unknown): Promise<ToolOutcome>;
  /** The result of this call had to be shortened before the model had seen it. */
  noteShortened(name: string, input: unknown): Promise<void>;
  /** For an agent that brings its own tools. `waiting` works as in `callTool`. */
  permit(callId: string, request: PermissionRequest): Promise<'allow' | 'deny' | 'waiting'>;
  /** Countersign's own MCP server, and a bearer token for this session and role that ends with the turn. */
  mcpServer(): Promise<{ url: string; token: string }>;
  /** The project's, with a HOME that lasts for the conversation. Throws when nothing may run. */
  sandbox(): Promise<Sandbox | undefined>;
  /** Records what the agent has written straight into the workspace. */
  checkpoint(description: string): Promise<void>;
}

export type TurnFailureKind =
  'CRASHED' | 'SILENT' | 'RATE_LIMITED' | 'SIGN_IN' | 'UNAVAILABLE' | 'STUCK' | 'INTERRUPTED' | 'REFUSED';

export type TurnOutcome =
  | { outcome: 'replied'; reply: string }
  /** No worker is held meanwhile. It goes on after an answer. */
  | { outcome: 'waiting'; until?: undefined }
  /** It goes on at `until`, unless a fallback takes over. */
  | { outcome: 'waiting'; until: Date; cause: string }
  | { outcome: 'cancelled' }
  | { outcome: 'failed'; kind: TurnFailureKind; message: string; nextAction: string };
