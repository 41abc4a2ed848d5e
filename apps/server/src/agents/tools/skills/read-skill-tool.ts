import { boundedOutput } from '@countersign/agents';
import { CountersignError, describeBinary, listOf, normalizeRelativePath } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { defineTool, success, type Tool } from '../tool';
import { ToolRegistry } from '../tool-registry';
import { SkillsService, type Skill } from './skills.service';

const NAME = 'read_skill';
const LONGEST_CATALOG = 12_000;
const FILES_SHOWN = 50;

/** A model sees each skill's name and description with the tool, and reads the rest when it needs it. */
@Injectable()
export class ReadSkillTool implements OnModuleInit {
  constructor(
    private readonly skills: SkillsService,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.registry.addProvider({
      list: async (projectId) => {
        const skills = await this.skills.list(projectId);
        return skills.length > 0 ? [this.tool(skills)] : [];
      },
      find: (_, name) => Promise.resolve(name === NAME ? this.tool([]) : undefined),
    });
  }

  private tool(offered: readonly Skill[]): Tool {
    const catalog = offered.map(({ name, description }) => `- ${name}: ${description}`).join('\n');
    return defineTool({
      name: NAME,
      description: `Reads a skill: instructions for one kind of task. When one fits, read it first.\n${boundedOutput(catalog, LONGEST_CATALOG)}`,
      access: 'read',
      repeatable: true,
      input: z.object({
        name: z.string().min(1),
        file: z.string().nullish().describe("Another of the skill's files, from its folder."),
      }),
      run: async ({ name, file }, { scope }) => {
        const skill = await this.skills.get(scope.projectId, name);
        return success(file ? await bundledFile(skill, normalizeRelativePath(file)) : overview(skill));
      },
    });
  }
}

function overview({ instructions, checks, folder }: Skill): string {
  const required = checks.map(({ check, command }) => `\n- ${check ?? command ?? ''}`).join('');
  const files =
    folder.files.length > 1 && `Its files, in ${folder.location}: ${listOf(folder.files, FILES_SHOWN)}.`;
  return [instructions, required && `These must pass:${required}`, files].filter(Boolean).join('\n\n');
}

async function bundledFile({ name, folder }: Skill, file: string): Promise<string> {
  if (!folder.files.includes(file)) {
    const message = `The skill ${name} has no file ${file}. It has ${listOf(folder.files, FILES_SHOWN)}.`;
    throw new CountersignError('NOT_FOUND', message);
  }
  const bytes = await folder.read(file);
  const binary = describeBinary(bytes);
  return binary ? `${file} is binary: ${binary}.` : bytes.toString();
}
