import { z } from 'zod';
import { durationField, variableNameField } from '../fields';
import { reachableHostField } from '../project/surroundings';
import { PRESET_NAMES } from './agent-presets';
import { ownPathField } from './sandbox';

const programField = z.array(z.string()).min(1, 'Name the program first, then its arguments');

export const agentSchema = z
  .object({
    preset: z.enum(PRESET_NAMES).optional().describe('An ACP agent that Countersign knows how to start.'),
    acp: programField.optional().describe('A program that speaks ACP, and its arguments.'),
    command: programField
      .optional()
      .describe('A program that reads a prompt on stdin and replies on stdout.'),
    readable: z.array(ownPathField).optional().describe('More paths that the sandbox lets it read.'),
    writable: z.array(ownPathField).optional().describe('Paths that it shares with the machine.'),
    hosts: z
      .array(reachableHostField)
      .optional()
      .describe("Its model's hosts, where they are not the usual ones."),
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
