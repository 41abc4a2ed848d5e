import { z } from 'zod';
import { durationField, textField } from '../fields';

export const DEFAULT_ACTION_LIMITS = { timeoutMs: 30 * 60_000, expiresMs: 60 * 60_000 };

const typeField = z.enum(['string', 'number', 'boolean']);

const parameterSchema = z.object({
  type: typeField.default('string').describe('What kind of value it takes.'),
  choices: z.array(textField).default([]).describe('The only values that it takes.'),
  default: z.string().nullable().default(null).describe('Without one, the argument is required.'),
});

const parametersSchema = z
  .record(z.string(), z.union([typeField, parameterSchema]))
  .refine(
    (parameters) => Object.keys(parameters).every((name) => /^[a-z][a-z\d_]*$/.test(name)),
    'must have names in lower case, with digits and underscores, such as dry_run.',
  )
  .transform((parameters) =>
    Object.entries(parameters).map(([name, given]) => ({
      name,
      ...(typeof given === 'string' ? parameterSchema.parse({ type: given }) : given),
    })),
  );

const actionSchema = z.object({
  run: textField.describe('The shell command.'),
  approval: z.enum(['always', 'never']).default('always').describe('Whether a person approves each request.'),
  arguments: parametersSchema.prefault({}).describe('Each reaches the command as ARG_ and its name.'),
  timeout: durationField.optional().describe('How long it may run. Default: 30m.'),
  expires: durationField.optional().describe('How long a request stays good. Default: 1h.'),
});

export const actionsSchema = z.record(z.string(), actionSchema).transform((actions) =>
  Object.entries(actions).map(([name, action]) => ({
    name,
    command: action.run,
    approval: action.approval,
    parameters: action.arguments,
    timeoutMs: action.timeout ?? DEFAULT_ACTION_LIMITS.timeoutMs,
    expiresMs: action.expires ?? DEFAULT_ACTION_LIMITS.expiresMs,
  })),
);
