import { z } from 'zod';
import { textField } from '../fields';

const choiceSchema = z.union([
  textField,
  z.object({
    prefer: z.array(textField).default([]).describe('Tried first, in this order. All others follow.'),
    exclude: z.array(textField).default([]).describe('Never used for this role.'),
  }),
]);

export const ROLE_PURPOSES = {
  default: 'Stands in for every role that is not set.',
  planner: 'Turns a goal into a plan.',
  developer: 'Changes the code.',
  qa: 'Judges a chunk against its acceptance criteria.',
  intake: 'Turns a wish into a requirement.',
  'requirements-review': 'Looks for gaps in a requirement.',
  'chunk-planner': 'Splits a requirement into chunks.',
  'prompt-synthesizer': "Vets the developer's sensitive prompts, but only when it is set.",
} as const;

export type Role = keyof typeof ROLE_PURPOSES;
export type RoleChoice = z.output<typeof choiceSchema>;

export const ROLES = Object.keys(ROLE_PURPOSES) as Role[];

export const rolesSchema = z.object(
  Object.fromEntries(
    ROLES.map((role) => [role, choiceSchema.optional().describe(ROLE_PURPOSES[role])]),
  ) as Record<Role, z.ZodOptional<typeof choiceSchema>>,
);

export function namesIn(choice: RoleChoice | undefined): string[] {
  if (choice === undefined) return [];
  return typeof choice === 'string' ? [choice] : [...choice.prefer, ...choice.exclude];
}
