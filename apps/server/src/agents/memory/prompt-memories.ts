import { hasExpired, memorySection, type Role, withinBudget } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { ServerConfig } from '../../platform/server-config';
import { TurnsService } from '../conversations/turns.service';
import { MemorySearchService } from './memory-search.service';
import { MemoryStore } from './memory-store';
import { SessionMemoriesService } from './session-memories.service';

const MOST_MEMORIES = 20;

/** Gives each turn the memories that bear on it. The turn stores their ids. */
@Injectable()
export class PromptMemories implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly sessions: SessionsService,
    private readonly turns: TurnsService,
    private readonly search: MemorySearchService,
    private readonly sessionMemories: SessionMemoriesService,
    private readonly store: MemoryStore,
  ) {}

  onModuleInit(): void {
    this.turns.addContext({
      name: 'memory',
      select: ({ scope, role, prompt }) => this.select(scope, role, prompt),
      render: (ids) => this.render(ids),
    });
  }

  private async select({ projectId, sessionId }: WorkScope, role: Role, prompt: string): Promise<string[]> {
    const { promptCharacters } = this.config.settings.memory;
    if (promptCharacters === 0) return [];
    // A later turn's prompt may say only "try again".
    const goal = sessionId === null ? '' : (await this.sessions.get(sessionId)).prompt;
    const limit = Math.min(MOST_MEMORIES, this.config.limits.pageSize);
    const hits = await this.search.search({ projectId, query: `${goal}\n${prompt}`, limit });
    const ranked = hits.map(({ memory }) => memory);
    const chosen = withinBudget(ranked, promptCharacters);
    await this.sessionMemories.recordGiven(sessionId, chosen, role);
    return chosen.map(({ id }) => id);
  }

  private async render(ids: readonly string[]): Promise<string> {
    const { memories } = await this.store.read(ids);
    const now = new Date();
    return memorySection(
      ids.flatMap((id) => memories.get(id) ?? []).filter((memory) => !hasExpired(memory, now)),
    );
  }
}
