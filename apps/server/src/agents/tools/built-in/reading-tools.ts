import { FileFinder, readFilePage, readPicture } from '@countersign/agents';
import { normalizeRelativePath, titleOf, type PermissionEffect } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { ProjectsService } from '../../../base/projects/projects.service';
import { StoresService } from '../../../base/projects/stores.service';
import { Redaction } from '../../../platform/redaction';
import { PermissionsService } from '../../permissions/permissions.service';
import { defineTool, success, type ToolCall } from '../tool';
import { ToolRegistry } from '../tool-registry';

const READING = { access: 'read', repeatable: true } as const;

const lineField = z.number().int().min(1).nullish();
export const fileRangeSchema = z.object({
  path: z.string().min(1).describe('From the project folder.'),
  startLine: lineField.describe('The first line to read, counted from 1.'),
  endLine: lineField.describe('The last line to read.'),
});
const selection = z.object({
  path: z.string().nullish().describe('A folder or a file, from the project folder. Default: all of it.'),
  glob: z.string().nullish().describe('Only files that match, such as *.ts or src/**/*.py.'),
});

@Injectable()
export class ReadingTools implements OnModuleInit {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly permissions: PermissionsService,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      defineTool({
        ...READING,
        name: 'read_file',
        description:
          'Reads a text file, a page at a time, or shows an image. Of another binary file it gives the type and size.',
        input: fileRangeSchema,
        request: ({ path }) => ({ title: `Read ${path}`, paths: pathsOf(path) }),
        run: async (range, { directory, turnId }) => {
          const output = await readFilePage(directory, range, this.redaction.redactor);
          const picture = turnId ? await readPicture(directory, range.path) : null;
          return { outcome: 'succeeded', output, ...(picture && { picture }) };
        },
      }),
      defineTool({
        ...READING,
        name: 'list_files',
        description: 'Lists the files below a folder, without those that git ignores.',
        input: selection,
        request: ({ path }) => ({ title: `List the files in ${path ?? '.'}`, paths: pathsOf(path) }),
        run: async (input, call) => success(await (await this.finder(call, ['allow', 'ask'])).list(input)),
      }),
      defineTool({
        ...READING,
        name: 'search',
        description: 'Finds lines in text files, and gives each as path:line: text. Skips what git ignores.',
        input: selection.extend({
          pattern: z.string().min(1).describe('A Perl-compatible regular expression.'),
          literal: z.boolean().nullish().describe('Take the pattern as plain text.'),
          ignoreCase: z.boolean().nullish(),
        }),
        request: ({ pattern, path }) => ({ title: `Search for ${titleOf(pattern)}`, paths: pathsOf(path) }),
        // It shows content, so it also skips the files whose reading needs a question.
        run: async (input, call) => success(await (await this.finder(call, ['allow'])).search(input)),
      }),
    );
  }

  private async finder(
    { scope, directory, signal }: ToolCall,
    shown: PermissionEffect[],
  ): Promise<FileFinder> {
    const project = await this.projects.get(scope.projectId);
    const effectOfReading = await this.permissions.readingPolicy(scope);
    return new FileFinder({
      store: await this.stores.of(project),
      directory,
      subdirectory: project.subdirectory,
      isVisible: (file) => shown.includes(effectOfReading(file)),
      redactor: this.redaction.redactor,
      signal,
    });
  }
}

function pathsOf(path: string | null | undefined): string[] {
  return [normalizeRelativePath(path ?? '')].filter((name) => name !== '');
}
