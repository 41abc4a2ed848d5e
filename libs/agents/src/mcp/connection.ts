import { CountersignError, formatDuration, messageOf, truncate } from '@countersign/core';
import type { Client } from '@modelcontextprotocol/client';
import type { ToolOutcome } from '../tool-call';
import { resultText } from './result-text';
import type { McpSource } from './sources';
import { readCatalog, type McpTool, type ToolCatalog } from './tool-catalog';

const RETRY_AFTER_MS = 30_000;

export interface McpOptions {
  /** Ours, as servers are told it. */
  version: string;
  startTimeoutMs: number;
}

export interface McpSourceState extends ToolCatalog, Pick<McpSource, 'name' | 'transport'> {
  status: 'IDLE' | 'READY' | 'FAILED';
  error: string | null;
}

interface Link {
  client: Client;
  catalog: ToolCatalog;
  lastWords: () => string;
}

/** One source. It connects when it is first needed, and again after it has died. */
export class McpConnection {
  private link: Link | null = null;
  private connecting: Promise<Link> | null = null;
  private failure: { message: string; retryAt: number } | null = null;
  private readonly closing = new AbortController();

  constructor(
    readonly source: McpSource,
    private readonly options: McpOptions,
  ) {}

  get state(): McpSourceState {
    const { name, transport } = this.source;
    const status = this.link ? 'READY' : this.failure ? 'FAILED' : 'IDLE';
    return {
      name,
      transport,
      status,
      error: this.failure?.message ?? null,
      tools: [],
      warnings: [],
      ...this.link?.catalog,
    };
  }

  /** Nobody waits twice for a source that did not start: it is tried again in the background. */
  async tools(): Promise<McpTool[]> {
    const attempt = (): Promise<unknown> => this.connected().catch(() => undefined);
    if (!this.failure) await attempt();
    else if (Date.now() > this.failure.retryAt) void attempt();
    return this.state.tools;
  }

  /** Finds out whether it answers now. A failure shows in the state. */
  async probe(): Promise<McpSourceState> {
    if (this.link) await this.refresh(this.link);
    await this.connected().catch(() => undefined);
    return this.state;
  }

  async find(alias: string): Promise<McpTool | undefined> {
    return (await this.connected()).catalog.tools.find(({ name }) => name === alias);
  }

  async call(
    tool: McpTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
    timeout: number,
  ): Promise<ToolOutcome> {
    const link = await this.connected();
    try {
      const result = await link.client.callTool(
        { name: tool.originalName, arguments: input },
        { signal, timeout },
      );
      return { outcome: result.isError ? 'failed' : 'succeeded', output: resultText(result) };
    } catch (error) {
      void this.refresh(link);
      signal.throwIfAborted();
      const output = `The MCP server "${this.source.name}" failed the call: ${sentenceOf(error)} ${link.lastWords()}`;
      return { outcome: 'failed', output: output.trim() };
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.connecting?.catch(() => undefined);
    await this.link?.client.close();
  }

  private connected(): Promise<Link> {
    if (this.link) return Promise.resolve(this.link);
    this.connecting ??= this.connect().finally(() => (this.connecting = null));
    return this.connecting;
  }

  private async connect(): Promise<Link> {
    const { ProtocolError } = await import('@modelcontextprotocol/client');
    // Some local servers exit when asked for their revision, so they get the older greeting first.
    const mode = this.source.transport === 'HTTP' ? 'auto' : 'legacy';
    try {
      this.link = await this.open(mode).catch((error: unknown) => {
        const isRefusal = error instanceof Error && error.cause instanceof ProtocolError;
        if (mode === 'legacy' && isRefusal) return this.open('auto');
        throw error;
      });
      this.failure = null;
      return this.link;
    } catch (cause) {
      const message = `The MCP server "${this.source.name}" did not start. ${sentenceOf(cause)} Check its entry under mcpServers in config.yml.`;
      this.failure = { message, retryAt: Date.now() + RETRY_AFTER_MS };
      throw new CountersignError('UNAVAILABLE', message, { cause });
    }
  }

  private async open(mode: 'auto' | 'legacy'): Promise<Link> {
    const { Client } = await import('@modelcontextprotocol/client');
    const { version, startTimeoutMs } = this.options;
    this.closing.signal.throwIfAborted();
    const transport = await this.source.open();
    const lastWords = (): string => transport.lastWords ?? '';
    const client = new Client({ name: 'countersign', version }, { versionNegotiation: { mode } });
    const deadline = AbortSignal.timeout(startTimeoutMs);
    const signal = AbortSignal.any([deadline, this.closing.signal]);
    // Not every stage of connecting listens to the signal, but each ends with the transport.
    const giveUp = (): void => void transport.close();
    signal.addEventListener('abort', giveUp);
    try {
      await client.connect(transport, { signal });
      return this.watch({
        client,
        lastWords,
        catalog: await readCatalog(this.source.name, client, { signal }),
      });
    } catch (cause) {
      const reason = deadline.aborted
        ? `It gave no answer in ${formatDuration(startTimeoutMs)}.`
        : sentenceOf(cause);
      const message = `${reason} ${lastWords()}`.trim();
      await transport.close();
      throw new Error(message, { cause });
    } finally {
      signal.removeEventListener('abort', giveUp);
    }
  }

  private watch(link: Link): Link {
    link.client.onclose = () => this.forget(link);
    link.client.setNotificationHandler('notifications/tools/list_changed', () => void this.refresh(link));
    return link;
  }

  /** Reads the tools again. A source that cannot even list them is let go, so that the next use starts afresh. */
  private async refresh(link: Link): Promise<void> {
    try {
      link.catalog = await readCatalog(this.source.name, link.client, {
        timeout: this.options.startTimeoutMs,
      });
    } catch {
      this.forget(link);
      await link.client.close().catch(() => undefined);
    }
  }

  private forget(link: Link): void {
    if (this.link === link) this.link = null;
  }
}

/** `fetch` says only that it failed, and keeps the reason in the cause. */
function sentenceOf(error: unknown): string {
  const detail = error instanceof TypeError && error.cause ? ` (${messageOf(error.cause)})` : '';
  return `${truncate(messageOf(error), 2000).replace(/\.$/, '')}${detail}.`;
}
