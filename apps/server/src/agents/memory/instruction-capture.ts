import { findInstructions } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import { ConversationEntity } from '../conversations/conversation.entity';
import { type Origin, SessionMemoriesService } from './session-memories.service';

/** Turns "remember that…" in a prompt or an answer into a memory, in the same transaction. */
@Injectable()
export class InstructionCapture implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly sessions: SessionsService,
    private readonly sessionMemories: SessionMemoriesService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['session.started'], async ({ id }, _, by) => {
      // A prompt that an agent wrote is no person's instruction.
      if (by.kind !== 'person') return;
      const { prompt, projectId } = await this.sessions.get(id);
      await this.capture({ projectId, sessionId: id }, prompt);
    });
    this.journal.subscribe(['question.answered'], async (_, { data }) => {
      const question = await this.questions.get(data.questionId);
      const origin = { projectId: await this.projectIdOf(question), sessionId: question.sessionId };
      await this.capture(origin, [question.answer, question.comment].join('\n\n'));
    });
  }

  private async capture(origin: Origin, message: string): Promise<void> {
    for (const instruction of findInstructions(message)) {
      await this.sessionMemories.captureIfFit(origin, { ...instruction, source: 'EXPLICIT' });
    }
  }

  /** Outside a session, a question arises from a conversation of its owner. */
  private async projectIdOf({ sessionId, ownerId }: QuestionEntity): Promise<string | null> {
    if (sessionId !== null) return (await this.sessions.get(sessionId)).projectId;
    return (await this.database.repository(ConversationEntity).findOneBy({ ownerId }))?.projectId ?? null;
  }
}
