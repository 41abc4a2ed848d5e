import { CountersignError, nearest, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { Tool } from './tool';

/** Tools that come and go, such as those of MCP servers or those that depend on the project. */
export interface ToolProvider {
  list(projectId: string): Promise<Tool[]>;
  /** Must be quick for a name that is not its own. */
  find(projectId: string, name: string): Promise<Tool | undefined>;
}

@Injectable()
export class ToolRegistry {
  private readonly fixed = new Map<string, Tool>();
  private readonly providers: ToolProvider[] = [];

  add(...tools: Tool[]): void {
    for (const tool of tools) {
      if (this.fixed.has(tool.name)) throw new Error(`Two tools are named ${tool.name}.`);
      this.fixed.set(tool.name, tool);
    }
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
