import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import { type Attachment, CountersignError, messageOf } from '@countersign/core';
import type { Offers, Tuning, TurnHost } from '../agent';
import { AttachedFiles } from '../attachments';
import { AcpProcess, type ProcessOptions } from './acp-process';
import { SESSION_FAILURES } from './failures';
import { Inbox } from './inbox';
import { withMachinePaths } from './machine-paths';
import { offeredValue, settingIn } from './offers';
import { Progress } from './progress';

export const MCP_SERVER_NAME = 'countersign';

type McpAccess = Awaited<ReturnType<TurnHost['mcpServer']>>;

export interface PromptExtras {
  images?: acp.ContentBlock[];
  soFar?: string;
}

export interface PermissionEvent {
  type: 'permission';
  request: acp.RequestPermissionRequest;
  answer: (response: acp.RequestPermissionResponse) => void;
}

export type AcpEvent =
  | { type: 'opened'; sessionId: string; remembers: boolean; offers: Offers }
  | { type: 'update'; update: acp.SessionUpdate }
  | PermissionEvent
  | { type: 'stopped'; response: acp.PromptResponse }
  | { type: 'refused'; error: unknown }
  | { type: 'exited'; how: string };

/**
 * One process with one ACP session. No method waits for the agent: all that it says goes to `events`,
 * so a turn can leave the connection and pick it up later.
 */
export class AcpConnection {
  readonly id = randomUUID();
  readonly events = new Inbox<AcpEvent>();
  readonly progress = new Progress();
  seesImages = false;
  private readonly peer: acp.ClientConnection;
  private sessionId: string | null = null;

  private constructor(
    private readonly sdk: typeof acp,
    readonly process: AcpProcess,
    readonly files: AttachedFiles,
    private readonly log: ProcessOptions['log'],
  ) {
    this.peer = sdk
      .client({ name: 'countersign' })
      .onNotification('session/update', ({ params }) => {
        // Until the session is open, updates only replay its past.
        if (!this.isOpen) return;
        const { update } = params;
        const isCall = update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update';
        this.events.add({
          type: 'update',
          update: isCall ? withMachinePaths(update, process.sandbox) : update,
        });
      })
      .onRequest('session/request_permission', ({ params }) => {
        const request = { ...params, toolCall: withMachinePaths(params.toolCall, process.sandbox) };
        return new Promise((answer) => this.events.add({ type: 'permission', request, answer }));
      })
      .connect(process.stream());
    void this.reportExit();
  }

  static async start(
    options: ProcessOptions,
    directory: string,
    host: Pick<TurnHost, 'sandbox'>,
    mcp: McpAccess | null,
    attached: readonly Attachment[],
  ): Promise<AcpConnection> {
    const sdk = await import('@agentclientprotocol/sdk/unstable');
    const files = await AttachedFiles.write(attached);
    try {
      const readable = [...(options.readable ?? []), ...files.folders];
      return new AcpConnection(
        sdk,
        await AcpProcess.start({ ...options, readable }, directory, host, mcp?.url ?? ''),
        files,
        options.log,
      );
    } catch (error) {
      await files.remove();
      throw error;
    }
  }

  get isAlive(): boolean {
    return !this.peer.signal.aborted;
  }

  get isOpen(): boolean {
    return this.sessionId !== null;
  }

  /** Goes on with the earlier session where the agent can, and otherwise begins one. */
  open(directory: string, mcp: McpAccess | null, earlier: string | null, tuning: Tuning): void {
    const cwd = this.process.sandbox?.inside(directory) ?? directory;
    this.report(async () => {
      const capabilities = await this.initialize();
      const { sessionMeta, sessionMode } = this.process.protections;
      const mcpServers = mcp && capabilities.mcpCapabilities?.http ? [mcpServerOf(mcp)] : [];
      const place: acp.NewSessionRequest = { cwd, mcpServers, _meta: sessionMeta };
      const reopened =
        earlier === null ? null : await this.reopen({ ...place, sessionId: earlier }, capabilities);
      const answer = reopened ?? (await this.peer.agent.request('session/new', place));
      const { sessionId } = answer;
      const offers = await this.tune(sessionId, answer, tuning);
      if (sessionMode) await this.peer.agent.request('session/set_mode', { sessionId, modeId: sessionMode });
      this.sessionId = sessionId;
      this.seesImages = capabilities.promptCapabilities?.image === true;
      return { type: 'opened', sessionId, remembers: reopened !== null, offers };
    });
  }

  prompt(text: string, { images = [], soFar = '' }: PromptExtras): void {
    this.progress.beginPrompt(text, soFar);
    const request = { sessionId: this.sessionId ?? '', prompt: [{ type: 'text' as const, text }, ...images] };
    this.report(async () => ({
      type: 'stopped',
      response: await this.peer.agent.request('session/prompt', request),
    }));
  }

  /** Why its model last stopped, for an agent that keeps that from ACP. */
  async takeFinishReason(): Promise<string | undefined> {
    return this.process.protections.finishRecord?.take(this.sessionId ?? '', this.progress);
  }

  /** Asks the agent to end the present prompt. */
  interrupt(): void {
    if (this.sessionId === null) return;
    // If it is gone, `exited` says so.
    this.peer.agent.notify('session/cancel', { sessionId: this.sessionId }).catch(() => undefined);
  }

  async close(): Promise<void> {
    await this.process.stop();
    await this.files.remove();
  }

  private async initialize(): Promise<acp.AgentCapabilities> {
    const { PROTOCOL_VERSION } = this.sdk;
    const { protocolVersion, agentCapabilities = {} } = await this.peer.agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: this.process.protections.asksForFailures ? { _meta: SESSION_FAILURES } : {},
    });
    if (protocolVersion === PROTOCOL_VERSION) return agentCapabilities;
    const message = `It speaks ACP version ${protocolVersion}, and Countersign speaks ${PROTOCOL_VERSION}.`;
    throw new CountersignError('UNAVAILABLE', message);
  }

  private async reopen(
    request: acp.LoadSessionRequest,
    can: acp.AgentCapabilities,
  ): Promise<{ sessionId: string } | null> {
    const { sessionId } = request;
    try {
      if (can.sessionCapabilities?.resume)
        return { ...(await this.peer.agent.request('session/resume', request)), sessionId };
      return can.loadSession
        ? { ...(await this.peer.agent.request('session/load', request)), sessionId }
        : null;
    } catch (error) {
      this.log(`Could not load the conversation: ${messageOf(error)}`);
      return null;
    }
  }

  /** The model comes first, since the efforts on offer depend on it. */
  private async tune(sessionId: string, opened: unknown, tuning: Tuning): Promise<Offers> {
    const offers: Offers = { model: [], effort: [] };
    let answer = opened;
    for (const key of ['model', 'effort'] as const) {
      const setting = settingIn(answer, key);
      const value = tuning[key] === null ? null : offeredValue(setting, key, tuning[key]);
      offers[key] = setting?.values ?? [];
      if (key === 'model') this.progress.model = value ?? setting?.current;
      if (value === null || value === setting?.current) continue;
      if (setting?.configId)
        answer = await this.peer.agent.request('session/set_config_option', {
          sessionId,
          configId: setting.configId,
          value,
        });
      else await this.peer.agent.request('session/set_model', { sessionId, modelId: value });
    }
    return offers;
  }

  private report(ask: () => Promise<AcpEvent>): void {
    ask().then(
      (event) => this.events.add(event),
      (error: unknown) => {
        if (this.isAlive) this.events.add({ type: 'refused', error });
      },
    );
  }

  /** After its output has ended, so that its last words come first. */
  private async reportExit(): Promise<void> {
    await this.peer.closed;
    await this.process.stop();
    this.events.add({ type: 'exited', how: await this.process.ended });
  }
}

function mcpServerOf({ url, token }: McpAccess): acp.McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  return { type: 'http', name: MCP_SERVER_NAME, url, headers };
}
