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
    tool: toolField.nullish().describe("A tool's name. * stands for any text."),
    path: pathField.nullish().describe('A glob, from the project folder.'),
    command: textField.nullish().describe('The first words of a command. * stands for any text.'),
  })
  // Elsewhere an empty key counts as left out. Here that would widen the rule to every path or command.
  .refine((rule) => !Object.values(rule).includes(null), 'has a key that is empty. Fill it in or remove it.')
  .refine(({ tool, path, command }) => tool ?? path ?? command, 'needs "tool", "path" or "command". Add one.')
  .refine(({ path, command }) => !path || !command, 'has both "path" and "command". Make two rules of it.');

export interface PermissionPattern {
  tool?: string;
  path?: string;
  command?: string;
}

const patternsSchema = z
  .array(
    z.union([toolField, fieldsSchema]).transform((rule): PermissionPattern =>
      typeof rule === 'string'
        ? { tool: rule }
        : {
            tool: rule.tool ?? undefined,
            path: rule.path ?? undefined,
            command: rule.command ?? undefined,
          },
    ),
  )
  .default([]);

export const permissionsSchema = z.object({
  allow: patternsSchema.describe('What needs no question.'),
  ask: patternsSchema.describe('What needs a question, even when an allow rule matches.'),
  deny: patternsSchema.describe('What is never done.'),
});

export type Permissions = z.output<typeof permissionsSchema>;
