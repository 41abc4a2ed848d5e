import { z } from 'zod';
import { durationField, textField } from '../fields';

const programField = z.array(z.string()).min(1, 'Name the program first, then its arguments');

const ownPathField = textField.refine(
  (path) => /^~?\//.test(path),
  'must begin with / or ~/. Give the whole path.',
);

const agentSchema = z
  .object({
    acp: programField.optional().describe('A program that speaks ACP, and its arguments.'),
    command: programField
      .optional()
      .describe('A program that reads a prompt on stdin and replies on stdout.'),
    writable: z.array(ownPathField).optional().describe('Its own settings, which the sandbox lets it write.'),
    timeout: durationField.prefault('2h').describe('How long one turn may take.'),
  })
  .refine(({ acp, command }) => !acp !== !command, 'needs either "acp" or "command". Give exactly one.');

export const agentsSchema = z.record(z.string(), agentSchema);
