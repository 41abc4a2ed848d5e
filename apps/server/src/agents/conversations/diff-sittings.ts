import type { TurnOutcome } from '@countersign/agents';
import { diffPortions, lastPortionPrompt, notesPrompt, UNREADABLE_PART } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { SessionsService } from '../../base/sessions/sessions.service';
import { ConversationsService } from './conversations.service';
import { DiffReader } from './diff-reader';
import type { ActiveTurn } from './turn-hosts';
import { TurnRecords } from './turn-records';

/** One prompt of a turn. */
export interface Sitting {
  /** What follows the turn's own prompt. */
  addition: string;
  /** Set when it only takes notes, in a context of its own that this names. */
  aside?: string;
}

/**
 * Takes an outside agent through a diff that it must judge. What it reads by itself cannot be known, so all of the
 * diff goes into prompts: it takes notes on each portion but the last, and gets those with the last.
 */
@Injectable()
export class DiffSittings {
  constructor(
    private readonly sessions: SessionsService,
    private readonly conversations: ConversationsService,
    private readonly diffs: DiffReader,
    private readonly records: TurnRecords,
  ) {}

  async hold(
    { turn, scope, transcript }: ActiveTurn,
    sit: (sitting: Sitting) => Promise<TurnOutcome>,
  ): Promise<TurnOutcome> {
    const { id, conversationId, agent, unreadDiffParts } = turn;
    if (unreadDiffParts === null || scope.sessionId === null) return sit({ addition: '' });
    // Also the parts that a model has read before this agent took over.
    const portions = diffPortions((await this.diffs.read(await this.sessions.get(scope.sessionId))).parts);
    const key = `diff notes ${id} ${agent}`;
    const saved = await this.conversations.loadState(conversationId, key);
    const notes = z.array(z.string()).catch([]).parse(saved);
    while (notes.length < portions.length - 1) {
      const text = `The diff is long, so ${agent} first takes notes on portion ${notes.length + 1} of ${portions.length}.`;
      transcript.emit({ type: 'notice', text });
      const end = await sit({
        addition: notesPrompt(portions, notes.length),
        aside: `${key} ${notes.length}`,
      });
      if (end.outcome !== 'replied') return end;
      notes.push(end.reply);
      await this.conversations.saveState(conversationId, key, notes);
    }
    const end = await sit({ addition: lastPortionPrompt(portions, notes) });
    const shown = unreadDiffParts.filter((part) => part !== UNREADABLE_PART);
    if (end.outcome === 'replied') await this.records.noteDiffRead(id, shown);
    return end;
  }
}
