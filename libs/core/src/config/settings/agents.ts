import { z } from 'zod';
import { durationField, textField, variableNameField } from '../fields';
import { PRESET_NAMES } from './agent-presets';

const programField = z.array(z.string()).min(1, 'Name the program first, then its arguments');

const ownPathField = textField.refine(
  (path) => /^~?\//.test(path),
  'must begin with / or ~/. Give the whole path.',
);

export const agentSchema = z
  .object({
    preset: z.enum(PRESET_NAMES).optional().describe('An ACP agent that Countersign knows how to start.'),
    acp: programField.optional().describe('A program that speaks ACP, and its arguments.'),
    command: programField
      .optional()
      .describe('A program that reads a prompt on stdin and replies on stdout.'),
    writable: z.array(ownPathField).optional().describe('Its own settings, which the sandbox lets it write.'),
    env: z
      .record(variableNameField, z.string())
      .default({})
      .describe("More environment variables. ${NAME} stands for one of the server's own."),
    timeout: durationField.prefault('2h').describe('How long one turn may take.'),
    silence: durationField.prefault('15m').describe('How long an ACP agent may send nothing.'),
  })
  .refine(
    ({ preset, acp, command }) => !(preset ?? acp) !== !command,
    'needs either "acp" or "command". Give exactly one, or in place of "acp" a "preset".',
  );

export const agentsSchema = z.record(z.string(), agentSchema);
