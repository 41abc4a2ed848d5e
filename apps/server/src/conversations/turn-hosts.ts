import type { TurnHost } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { Redaction } from '../platform/redaction';
import type { WorkScope } from '../sessions/work-scope';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService } from './conversations.service';
import type { TranscriptWriter } from './transcript-writer';
import type { TurnDirectory } from './turn-directories';
import { TurnHooks } from './turn-hooks';
import { TurnRecords } from './turn-records';

/** A turn while a worker has it. */
export interface ActiveTurn {
  readonly turn: TurnEntity;
  readonly scope: WorkScope;
  readonly directory: TurnDirectory;
  readonly transcript: TranscriptWriter;
  readonly signal: AbortSignal;
}

/** Connects an agent to the rest of Countersign. */
@Injectable()
export class TurnHosts {
  constructor(
    private readonly redaction: Redaction,
    private readonly conversations: ConversationsService,
    private readonly records: TurnRecords,
    private readonly hooks: TurnHooks,
  ) {}

  hostFor({ turn, scope, directory, transcript }: ActiveTurn, stateKey: string): TurnHost {
    return {
      redactor: this.redaction.redactor,
      emit: (event) => transcript.emit(event),
      saveState: (state) => this.conversations.saveState(turn.conversationId, stateKey, state),
      spend: (usage) => this.records.spend(turn, usage),
      mayGoOn: () => this.hooks.mayGoOn(turn.id, scope),
      takeSteering: () => this.takeSteering(turn.id),
      checkpoint: (description) => directory.checkpoint(this.redaction.text(description)),
      listTools: () => Promise.resolve([]),
      callTool: (_, name) => Promise.resolve({ outcome: 'failed', output: `No tool is named ${name}.` }),
      permit: () => Promise.resolve('deny'),
    };
  }

  private async takeSteering(turnId: string): Promise<string[]> {
    if ((await this.records.get(turnId)).steering.length === 0) return [];
    return this.records.withLock(turnId, async (turn) => {
      const { steering } = turn;
      await this.records.update(turn, { steering: [] });
      return steering;
    });
  }
}
