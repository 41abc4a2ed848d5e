import { posix } from 'node:path';
import { pageOf, type ToolOutcome } from '@countersign/agents';
import { describeBinary, normalizeRelativePath, plural } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { ProjectsService } from '../../base/projects/projects.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { DiffsService } from '../../change/diffs/diffs.service';
import { Redaction } from '../../platform/redaction';
import { fileRangeSchema } from '../tools/built-in/reading-tools';
import { defineTool, failure, sessionIdOf, success, type ToolCall } from '../tools/tool';
import { ToolRegistry } from '../tools/tool-registry';
import { DiffReader } from './diff-reader';
import { TurnRecords } from './turn-records';

const partSchema = z.object({ part: z.number().int().min(1).nullish().describe('Counted from 1.') });

/** Lets a model see what its session has changed, and what was there before. */
@Injectable()
export class DiffTools implements OnModuleInit {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly diffs: DiffsService,
    private readonly reader: DiffReader,
    private readonly records: TurnRecords,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      defineTool({
        name: 'read_diff',
        description:
          'Reads one part of the diff of all the work so far. With no part, it lists the changed files.',
        access: 'read',
        repeatable: true,
        input: partSchema,
        run: ({ part }, call) => this.readDiff(part, call),
      }),
      defineTool({
        name: 'read_base',
        description: 'Reads a text file as it was before the work began, a page at a time.',
        access: 'read',
        repeatable: true,
        input: fileRangeSchema,
        request: ({ path }) => ({
          tool: 'read_file',
          title: `Read ${path}`,
          paths: [normalizeRelativePath(path)],
        }),
        run: (range, call) => this.readBase(range, call),
      }),
    );
  }

  /** A part counts as read only when the model has had all of it. */
  async noteShortened(turnId: string, tool: string, input: unknown): Promise<void> {
    const part = tool === 'read_diff' && partSchema.safeParse(input).data?.part;
    if (part) await this.records.noteDiffUnread(turnId, part);
  }

  private async readDiff(part: number | null | undefined, call: ToolCall): Promise<ToolOutcome> {
    const { files, parts } = await this.reader.read(await this.sessions.get(sessionIdOf(call)));
    const size = `The diff has ${plural(parts.length, 'part')}.`;
    if (!part) return success(`${size}\n${files}`);
    const text = parts[part - 1];
    if (text === undefined) return failure(size);
    if (call.turnId) await this.records.noteDiffRead(call.turnId, [part]);
    return success(`[Part ${part} of ${parts.length}.]\n${text}`);
  }

  private async readBase(range: z.output<typeof fileRangeSchema>, call: ToolCall): Promise<ToolOutcome> {
    const { id, projectId, baseTree } = await this.sessions.get(sessionIdOf(call));
    const { subdirectory } = await this.projects.get(projectId);
    const bytes = await this.diffs.bytes(
      id,
      baseTree,
      posix.join(subdirectory, normalizeRelativePath(range.path)),
    );
    if (!bytes) return failure(`${range.path} was no file before the work began.`);
    const binary = describeBinary(bytes);
    return success(
      binary ? `${range.path} was binary: ${binary}.` : pageOf(this.redaction.text(bytes.toString()), range),
    );
  }
}
