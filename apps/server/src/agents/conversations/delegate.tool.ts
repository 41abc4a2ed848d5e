import type { ToolOutcome } from '@countersign/agents';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../../platform/database/database';
import { digest } from '../../platform/digest';
import { defineTool, failure, sessionIdOf, success, type ToolCall } from '../tools/tool';
import { ToolRegistry } from '../tools/tool-registry';
import { ConversationEntity, type TurnEntity } from './conversation.entity';
import { ConversationsService } from './conversations.service';
import { TurnsService } from './turns.service';

const MAX_DEPTH = 2;
const INSTRUCTIONS =
  'You were handed one part of a larger change. Do that part in the working directory, and nothing else. Do not commit. Reply with what you changed and what is left.';

const inputSchema = z.object({
  goal: z
    .string()
    .trim()
    .min(1)
    .describe('All that the agent must know. It sees nothing else but the files.'),
  agent: z.string().optional().describe('A model or agent from the settings. Default: the developer.'),
});

@Injectable()
export class DelegateTool implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly registry: ToolRegistry,
    private readonly conversations: ConversationsService,
    private readonly turns: TurnsService,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      defineTool({
        name: 'delegate',
        description: 'Hands a sub-goal to an agent that works in the same workspace, and returns its reply.',
        access: 'write',
        input: inputSchema,
        repeatable: true,
        // `always` goes by the title, and would be of no use if it covered only one goal.
        request: ({ goal }) => ({ title: 'Delegate a sub-goal to an agent', details: goal }),
        run: (input, call) => this.run(input, call),
      }),
    );
  }

  private async run({ goal, agent }: z.output<typeof inputSchema>, call: ToolCall): Promise<ToolOutcome> {
    const { scope, key, mayAsk, turnId: parentTurnId = null } = call;
    const parentKey = digest(sessionIdOf(call), key);
    const begun = await this.database.repository(ConversationEntity).findOneBy({ parentKey });
    const [turn] = begun ? await this.conversations.turnsOf(begun.id) : [];
    if (turn) return outcomeOf(turn);

    const parent = parentTurnId === null ? null : await this.turns.get(parentTurnId);
    const depth = 1 + (parent ? (await this.conversations.get(parent.conversationId)).depth : 0);
    if (depth > MAX_DEPTH)
      return failure(`Goals can be delegated only ${MAX_DEPTH} deep. Do this one yourself.`);
    await this.turns.start({
      scope,
      role: 'developer',
      agent,
      instructions: INSTRUCTIONS,
      prompt: goal,
      access: 'write',
      mayAsk,
      delegation: { parentTurnId, parentKey, depth },
    });
    return { outcome: 'waiting' };
  }
}

function outcomeOf(turn: TurnEntity): ToolOutcome {
  if (!turn.endedAt) return { outcome: 'waiting' };
  if (turn.reply !== null) return success(turn.reply);
  return failure(turn.failure ? `${turn.failure.message}\n${turn.failure.nextAction}` : 'It was cancelled.');
}
