import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import type { WorkScope } from '../../base/sessions/work-scope';
import { projectTool } from '../tools/served-tool';
import { defineTool, success, type ToolHeading } from '../tools/tool';
import { ToolRegistry } from '../tools/tool-registry';
import { MemoryQuotes } from './memory-quotes';
import { MemorySearchService } from './memory-search.service';
import { SessionMemoriesService } from './session-memories.service';

const MOST_HITS = 10;

interface MemoryTool<Shape extends z.ZodRawShape> extends ToolHeading {
  input: Shape;
  run: (input: z.output<z.ZodObject<Shape>>, scope: WorkScope) => Promise<object>;
}

/** The same tools for models and, over MCP, for outside agents. None promotes, corrects or forgets. */
@Injectable()
export class MemoryTools implements OnModuleInit {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly quotes: MemoryQuotes,
    private readonly search: MemorySearchService,
    private readonly sessionMemories: SessionMemoriesService,
  ) {}

  onModuleInit(): void {
    const domain = z.string().optional();
    this.offer({
      name: 'search_memories',
      description: 'Finds what is remembered about this project and its user, the most relevant first.',
      access: 'read',
      input: {
        query: z.string().describe('Words, or a whole question.'),
        domain: domain.describe('Only those about this subject.'),
        limit: z.number().int().min(1).max(MOST_HITS).default(5),
      },
      run: async (input, { owner, projectId, sessionId }) => {
        const memories = (await this.search.search({ ...input, projectId })).map(({ memory }) => memory);
        await this.sessionMemories.recordGiven(sessionId, memories, 'agent');
        return { memories: await this.quotes.quote(owner, memories) };
      },
    });
    this.offer({
      name: 'propose_memory',
      description:
        'Proposes a lasting fact about this project that would have saved you a mistake. It has low confidence until a person promotes it.',
      access: 'write',
      input: {
        text: z.string().describe('One fact that makes sense alone.'),
        domain: domain.describe('Its subject, such as testing.'),
      },
      run: async (input, scope) => {
        const { id, source, confidence } = await this.sessionMemories.propose(scope, input);
        return { id, source, confidence };
      },
    });
  }

  private offer<Shape extends z.ZodRawShape>({ input, run, ...tool }: MemoryTool<Shape>): void {
    const readOnly = tool.access === 'read';
    this.tools.add(
      defineTool({
        ...projectTool({ ...tool, input, readOnly, run: (given, { scope }) => run(given, scope) }),
        input: z.object(input),
        repeatable: true,
        run: async (given, { scope }) => success(JSON.stringify(await run(given, scope))),
      }),
    );
  }
}
