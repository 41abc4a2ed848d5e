import { z } from 'zod';
import { chunkSchema, chunksSchema, packageSchema } from './autopilot/definition';
import { projectConfigSchema } from './config/project/project-config';
import { settingsSchema } from './config/settings/settings';
import { skillFrontmatterSchema } from './config/skill-frontmatter';
import { rowSchema } from './memory/files/memory-row';
import { draftSchema } from './requirements/draft';
import { planSchema } from './runs/plan';

type JsonSchema = z.core.JSONSchema.BaseSchema;

interface FileKindDefinition {
  title: string;
  schema: () => z.ZodType;
}

/** Every kind of file that users type, with the schema that its reader validates it by. */
const FILES = {
  countersign: {
    title: "countersign.yml: a project's setup, checks and rules",
    schema: () => projectConfigSchema,
  },
  config: { title: 'config.yml: models, agents and limits', schema: () => settingsSchema },
  plan: { title: "A run's plan", schema: () => planSchema },
  package: { title: 'A work package', schema: () => packageSchema },
  chunk: { title: 'A chunk to add to a work package', schema: () => chunkSchema },
  chunks: { title: 'The parts to split a chunk into', schema: () => chunksSchema },
  requirement: { title: 'A version of a requirement', schema: () => draftSchema },
  memories: { title: 'Memories to import, as JSON or as one line of JSON Lines', schema: memoriesSchema },
  skill: { title: 'The front matter of a SKILL.md', schema: () => skillFrontmatterSchema },
} satisfies Record<string, FileKindDefinition>;

export type FileKind = keyof typeof FILES;

export const FILE_KINDS = Object.keys(FILES) as FileKind[];

/** It holds the usual spelling. The readers forgive more, and also apply rules that a JSON Schema cannot state. */
export function fileSchema(kind: FileKind): JsonSchema & { title: string } {
  const { title, schema } = FILES[kind];
  // Draft 7 is the newest that the common editors understand in full.
  const { $schema, ...rest } = z.toJSONSchema(schema(), {
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      // zod alone would ignore an unknown key, but `parseUserFile` refuses it.
      if (zodSchema instanceof z.ZodObject) jsonSchema.additionalProperties ??= false;
    },
  });
  return { $schema, ...rest, title };
}

/** An export writes null for what a memory lacks, which counts as left out. */
function memoriesSchema(): z.ZodType {
  const { text, ...others } = rowSchema.shape;
  const nullable = Object.entries(others).map(([key, field]) => [key, field.nullable()] as const);
  const row = z.union([text, z.object({ text, ...Object.fromEntries(nullable) })]);
  return z.union([z.array(row), z.object({ memories: z.array(row) }), row]);
}
