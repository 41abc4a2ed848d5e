import { CountersignError, nearest, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { Reach } from '../agent-tokens/agent-actor';
import type { ServedTool } from './served-tool';
import type { Tool } from './tool';

/** Tools that come and go, such as those of MCP servers or those that depend on the project. */
export interface ToolProvider {
  list(projectId: string): Promise<Tool[]>;
  /** Must be quick for a name that is not its own. */
  find(projectId: string, name: string): Promise<Tool | undefined>;
}

/** Every tool, whether models and plans call it, outside agents over MCP, or both. */
@Injectable()
export class ToolRegistry {
  private readonly fixed = new Map<string, Tool>();
  private readonly served = new Map<string, ServedTool>();
  private readonly providers: ToolProvider[] = [];

  /** Call it in `onModuleInit`. */
  add(...tools: (Tool | ServedTool)[]): void {
    for (const tool of tools) {
      if ('run' in tool) addOnce(this.fixed, tool);
      if ('served' in tool) addOnce(this.served, tool);
    }
  }

  servedTo({ kind, access }: Reach): ServedTool[] {
    return [...this.served.values()].filter(
      (tool) =>
        (access === 'write' || tool.access === 'read') &&
        (kind === 'project' || !tool.served.projectTokensOnly),
    );
  }

  addProvider(provider: ToolProvider): void {
    this.providers.push(provider);
  }

  async list(projectId: string): Promise<Tool[]> {
    const provided = await Promise.all(this.providers.map((provider) => provider.list(projectId)));
    return [...this.fixed.values(), ...provided.flat()];
  }

  async get(projectId: string, name: string): Promise<Tool> {
    let tool = this.fixed.get(name);
    for (const provider of this.providers) tool ??= await provider.find(projectId, name);
    if (tool) return tool;
    const names = (await this.list(projectId)).map((known) => known.name);
    const shown = truncate(name, 80);
    const guess = nearest(shown, names);
    const hint = guess ? `Did you mean "${guess}"?` : `Use one of: ${names.join(', ')}.`;
    throw new CountersignError('NOT_FOUND', `There is no tool named "${shown}". ${hint}`);
  }
}

function addOnce<Named extends { name: string }>(byName: Map<string, Named>, tool: Named): void {
  if (byName.has(tool.name)) throw new Error(`Two tools are named ${tool.name}.`);
  byName.set(tool.name, tool);
}
