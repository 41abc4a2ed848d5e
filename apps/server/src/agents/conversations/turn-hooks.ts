import type { Role } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { WorkScope } from '../../base/sessions/work-scope';
import type { TurnEntity } from './conversation.entity';
import { TurnRecords } from './turn-records';

/** Whoever says `pause` asks its own question, and later resumes the turn. */
export type Budget = (scope: WorkScope, turnId: string) => Promise<'continue' | 'pause'>;

/** Adds text to prompts. Only ids are stored, so what is deleted is gone from every later prompt. */
export interface ContextProvider {
  readonly name: string;
  /** Asked once for each turn, outside any transaction. */
  select(turn: { turnId: string; scope: WorkScope; role: Role; prompt: string }): Promise<string[]>;
  /** Asked whenever the turn begins or goes on. Some ids may no longer exist. */
  render(ids: readonly string[]): Promise<string>;
}

/** What higher features have to say about a turn. */
@Injectable()
export class TurnHooks {
  readonly budgets: Budget[] = [];
  readonly providers: ContextProvider[] = [];

  constructor(private readonly records: TurnRecords) {}

  async mayGoOn(turnId: string, scope: WorkScope): Promise<boolean> {
    if ((await this.records.get(turnId)).paused) return false;
    for (const budget of this.budgets) if ((await budget(scope, turnId)) === 'pause') return false;
    return true;
  }

  async contextFor(turn: TurnEntity, scope: WorkScope): Promise<string> {
    const contextIds = { ...turn.contextIds };
    const texts: string[] = [];
    for (const provider of this.providers) {
      const { id: turnId, role, prompt } = turn;
      const ids = (contextIds[provider.name] ??= await provider.select({ turnId, scope, role, prompt }));
      if (ids.length > 0) texts.push(await provider.render(ids));
    }
    if (turn.contextIds === null) await this.records.update(turn, { contextIds });
    return texts.filter(Boolean).join('\n\n');
  }
}
