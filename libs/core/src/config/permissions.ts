import { z } from 'zod';
import { textField } from './fields';

const toolField = textField.refine(
  (name) => /^[\w*-]+$/.test(name),
  'must be a name from `countersign tool list`. For a command or a path, write { command: "npm test" } or { path: "docs/**" }.',
);

const pathField = textField.refine(
  (glob) => !/^(?:!|~|[A-Za-z]:[/\\])|\\|(?:^|\/)\.\.(?:\/|$)/.test(glob),
  'must be a glob inside the project, with forward slashes and no leading "!", such as docs/**.',
);

const fieldsSchema = z
  .object({
    tool: toolField.optional().describe("A tool's name. * stands for any text."),
    path: pathField.optional().describe('A glob, from the project folder.'),
    command: textField.optional().describe('The first words of a command. * stands for any text.'),
  })
  .refine(({ tool, path, command }) => tool ?? path ?? command, 'needs "tool", "path" or "command". Add one.')
  .refine(({ path, command }) => !path || !command, 'has both "path" and "command". Make two rules of it.');

export type PermissionPattern = z.output<typeof fieldsSchema>;

const patternsSchema = z
  .array(
    z
      .union([toolField, fieldsSchema])
      .transform((rule): PermissionPattern => (typeof rule === 'string' ? { tool: rule } : rule)),
  )
  .default([]);

export const permissionsSchema = z.object({
  allow: patternsSchema.describe('What needs no question.'),
  ask: patternsSchema.describe('What needs a question, even when an allow rule matches.'),
  deny: patternsSchema.describe('What is never done.'),
});

export type Permissions = z.output<typeof permissionsSchema>;
