import { z } from 'zod';
import { textField } from '../fields';

const actionSchema = z.object({
  run: textField.describe('The shell command.'),
  approval: z.enum(['always', 'never']).default('always').describe('Whether a person approves each request.'),
});

export const actionsSchema = z
  .record(z.string(), actionSchema)
  .transform((actions) =>
    Object.entries(actions).map(([name, { run, approval }]) => ({ name, command: run, approval })),
  );
