import { isDeepStrictEqual } from 'node:util';
import {
  argumentsSchema,
  configuredSource,
  inProcessSource,
  McpRegistry,
  type McpSourceState,
  type RoutedTool,
} from '@countersign/agents';
import type { Settings } from '@countersign/core';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Redaction } from '../../../platform/redaction';
import { ServerConfig } from '../../../platform/server-config';
import { defineTool, type Tool } from '../tool';
import { ToolRegistry } from '../tool-registry';

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 5 * 60_000;

/** Offers the tools of MCP sources beside our own, under the same policy. */
@Injectable()
export class ExternalTools implements OnModuleInit, OnApplicationShutdown {
  private readonly sources: McpRegistry;
  private configured: Settings['mcpServers'] = {};

  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly registry: ToolRegistry,
  ) {
    this.sources = new McpRegistry({ version: config.version, startTimeoutMs: START_TIMEOUT_MS });
  }

  onModuleInit(): void {
    this.registry.addProvider({
      list: async () => (await this.current().tools()).map((tool) => this.adapt(tool)),
      find: async (_, name) => {
        const tool = await this.current().find(name);
        return tool && this.adapt(tool);
      },
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.sources.close();
  }

  /** For a feature that has an MCP server of its own. */
  addInProcess(...source: Parameters<typeof inProcessSource>): void {
    this.sources.add(inProcessSource(...source));
  }

  async states(probe: boolean): Promise<McpSourceState[]> {
    return this.redaction.json(await this.current().states(probe));
  }

  /** The settings can change while we run. A source whose entry did not is left alone. */
  private current(): McpRegistry {
    const wanted = this.config.settings.mcpServers;
    for (const name of Object.keys(this.configured))
      if (!Object.hasOwn(wanted, name)) this.sources.remove(name);
    for (const [name, settings] of Object.entries(wanted)) {
      if (isDeepStrictEqual(settings, this.configured[name])) continue;
      this.sources.add(
        configuredSource(name, settings, { directory: this.config.dataFolder.path('mcp'), env: process.env }),
      );
    }
    this.configured = wanted;
    return this.sources;
  }

  private adapt(tool: RoutedTool): Tool {
    return defineTool({
      name: tool.name,
      description: this.redaction.text(tool.description),
      access: tool.readOnly ? 'read' : 'write',
      input: argumentsSchema(tool.inputSchema),
      inputSchema: this.redaction.json(tool.inputSchema),
      request: (input) => ({
        title: `Call ${tool.originalName} on the MCP server ${tool.source}`,
        details: JSON.stringify(input, null, 2),
      }),
      run: (input, { signal, timeoutMs }) => tool.call(input, signal, timeoutMs ?? CALL_TIMEOUT_MS),
    });
  }
}
