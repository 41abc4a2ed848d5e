import type { ToolOutcome } from '../tool-call';
import { aliasPrefix } from './aliases';
import { McpConnection, type McpOptions, type McpSourceState } from './connection';
import type { McpSource } from './sources';
import type { McpTool } from './tool-catalog';

export interface RoutedTool extends McpTool {
  source: string;
  call(input: Record<string, unknown>, signal: AbortSignal, timeoutMs: number): Promise<ToolOutcome>;
}

/** The tools of all sources, under aliases that lead back to them. No source can hold up a call to another. */
export class McpRegistry {
  private readonly connections = new Map<string, McpConnection>();

  constructor(private readonly options: McpOptions) {}

  /** Takes the place of a source with the same name. */
  add(source: McpSource): void {
    this.remove(source.name);
    this.connections.set(source.name, new McpConnection(source, this.options));
  }

  remove(name: string): void {
    this.connections
      .get(name)
      ?.close()
      .catch(() => undefined);
    this.connections.delete(name);
  }

  async tools(): Promise<RoutedTool[]> {
    const lists = await this.each(async (connection) =>
      (await connection.tools()).map((tool) => routed(connection, tool)),
    );
    return lists.flat();
  }

  /** Throws when the alias belongs to a source that does not start. */
  async find(alias: string): Promise<RoutedTool | undefined> {
    const connection = [...this.connections.values()].find(({ source }) =>
      alias.startsWith(aliasPrefix(source.name)),
    );
    const tool = await connection?.find(alias);
    return connection && tool && routed(connection, tool);
  }

  /** With `probe`, each source is started or asked first. */
  states(probe: boolean): Promise<McpSourceState[]> {
    return this.each(async (connection) => (probe ? connection.probe() : connection.state));
  }

  async close(): Promise<void> {
    await this.each((connection) => connection.close());
  }

  private each<T>(work: (connection: McpConnection) => Promise<T>): Promise<T[]> {
    return Promise.all([...this.connections.values()].map(work));
  }
}

function routed(connection: McpConnection, tool: McpTool): RoutedTool {
  return { ...tool, source: connection.source.name, call: (...rest) => connection.call(tool, ...rest) };
}
