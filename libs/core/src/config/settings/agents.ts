import { z } from 'zod';
import { durationField } from '../fields';

const programField = z.array(z.string()).min(1, 'Name the program first, then its arguments');

const agentSchema = z
  .object({
    acp: programField.optional().describe('A program that speaks ACP, and its arguments.'),
    command: programField
      .optional()
      .describe('A program that reads a prompt on stdin and replies on stdout.'),
    timeout: durationField.prefault('2h').describe('How long one turn may take.'),
  })
  .refine(({ acp, command }) => !acp !== !command, 'needs either "acp" or "command". Give exactly one.');

export const agentsSchema = z.record(z.string(), agentSchema);
