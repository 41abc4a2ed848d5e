import type { ToolOutcome } from '@countersign/agents';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { AnswersService } from '../../../base/questions/answers.service';
import { QuestionEntity } from '../../../base/questions/question.entity';
import { QuestionsService } from '../../../base/questions/questions.service';
import { Database } from '../../../platform/database/database';
import { digest } from '../../../platform/digest';
import { Journal } from '../../../platform/journal/journal';
import { defineTool, failure, success, type ToolCall } from '../tool';
import { ToolRegistry } from '../tool-registry';

const TOPIC = 'ask_operator';
const CARRY_ON = 'Decide as best you can, and say what you assumed.';

const inputSchema = z.object({
  question: z.string().trim().min(1).max(4000),
  options: z.array(z.string().trim().min(1).max(200)).max(10).nullish().describe('Likely answers to offer.'),
});

@Injectable()
export class AskOperatorTool implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    // The caller is woken by `question.answered`, and reads the answer when it calls again.
    this.answers.handle(TOPIC, { apply: () => Promise.resolve() });
    this.registry.add(
      defineTool({
        name: 'ask_operator',
        description: 'Asks the person in charge and waits. Use it only for what the project cannot tell you.',
        access: 'read',
        repeatable: true,
        input: inputSchema,
        run: (input, call) => this.ask(input, call),
      }),
    );
  }

  private async ask(input: z.output<typeof inputSchema>, call: ToolCall): Promise<ToolOutcome> {
    if (call.mayAsk === false) return failure(`No one can be asked here. ${CARRY_ON}`);
    const { owner, sessionId, runId, workPackageId } = call.scope;
    const about = { topic: TOPIC, subject: digest(call.key) } as const;
    const { status, answer, comment } = await this.journal.withLock(owner, async (lock) => {
      const asked = await this.database.repository(QuestionEntity).findOneBy({ ownerId: owner.id, ...about });
      if (asked) return asked;
      return this.questions.ask(lock, {
        ...about,
        sessionId,
        runId,
        workPackageId,
        turnId: call.turnId ?? null,
        text: input.question,
        options: [...new Set(input.options)],
        freeText: true,
      });
    });
    if (status === 'OPEN') return { outcome: 'waiting' };
    if (status !== 'ANSWERED') return failure(`The question was closed without an answer. ${CARRY_ON}`);
    return success([answer, comment].filter(Boolean).join('\n'));
  }
}
