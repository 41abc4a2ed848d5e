import { z } from 'zod';
import { durationField, textField } from '../config/fields';
import { parseUserFile, parseUserValue } from '../config/user-file/parse-user-file';
import { CountersignError } from '../errors';
import { isRecord } from '../text/map-strings';
import { formatDuration, plural, truncate } from '../text';
import { dependencyFaults } from './graph';

const FAULTS_SHOWN = 8;
const LONGEST_STEP_MS = 12 * 3_600_000;

const idField = textField.refine((id) => id.length <= 100, 'is too long. Use at most 100 characters.');

const writeField = textField.refine(
  (glob) => !/^(?:[/\\]|~\/)/.test(glob) && !glob.split('/').includes('..'),
  'must be relative to the project and stay inside it, such as out/**.',
);

/** A bare number is let in, so that it hears what is missing: the unit. */
const timeoutField = z
  .union([z.string(), z.number()])
  .transform(String)
  .pipe(durationField)
  .refine((ms) => ms <= LONGEST_STEP_MS, 'must be at most 12h.');

const stepSchema = z
  .object({
    id: idField.describe('Names the step within the plan.'),
    description: z.string().trim().optional().describe('What the step does, in a line.'),
    tool: textField.optional().describe('The tool that it calls.'),
    skill: textField.optional().describe('The skill that it follows, in place of a tool.'),
    input: z.record(z.string(), z.unknown()).default({}).describe('What the tool or skill is given.'),
    dependsOn: z.array(idField).default([]).describe('Ids of the steps that must succeed first.'),
    writes: z.array(writeField).optional().describe('Globs of the files that it changes.'),
    timeout: timeoutField.optional().describe('How long it may run, such as 10m.'),
  })
  .refine(
    ({ tool, skill }) => (tool === undefined) !== (skill === undefined),
    'must name either a "tool" or a "skill".',
  );

export const planSchema = z.object({
  summary: z.string().optional().describe('The approach, in a sentence or two.'),
  steps: z.array(stepSchema).describe('The steps. Those that do not depend on each other may run together.'),
  reproduction: textField.optional().describe('Only when asked for: a command that shows the failure.'),
});

export type PlanDocument = z.output<typeof planSchema>;
export type StepDocument = PlanDocument['steps'][number];

export interface PlanRules {
  maxSteps: number;
  /** The first plan of a DEBUG run names the command that shows the failure, and may have no steps. */
  reproduces: boolean;
}

/** The forms that a planner's reply may take, as a JSON Schema. */
export function plannerReplySchema(): Record<string, unknown> {
  const reply = planSchema
    .partial()
    .extend({ clarification: z.string().optional(), refer: z.string().optional() });
  return z.toJSONSchema(reply, { io: 'input' });
}

/** Reads a plan, given as a value or as JSON or YAML text. What its tools make of the inputs is checked elsewhere. */
export function parsePlan(given: unknown, { maxSteps, reproduces }: PlanRules): PlanDocument {
  requireWithinLimit(given, maxSteps);
  const plan =
    typeof given === 'string'
      ? parseUserFile('plan', given, planSchema)
      : parseUserValue('plan', given, planSchema);
  requireWithinLimit(plan, maxSteps);
  const faults = dependencyFaults(plan.steps, 'step');
  if (reproduces && plan.reproduction === undefined) {
    faults.push('It names no "reproduction". Add a command that fails for as long as the bug is there.');
  }
  if (!reproduces && plan.reproduction !== undefined) {
    faults.push('Only the first plan of a DEBUG run takes a "reproduction". Remove it.');
  }
  if (!reproduces && plan.steps.length === 0) faults.push('It has no steps. Give at least one.');
  refusePlan(faults);
  return plan;
}

/** The plan as a person would write it, which `parsePlan` reads back. */
export function planAsJson(plan: PlanDocument): object {
  const steps = plan.steps.map(({ timeout, ...step }) =>
    timeout ? { ...step, timeout: formatDuration(timeout, 5) } : step,
  );
  return { ...plan, steps };
}

/** Throws when there is any fault. */
export function refusePlan(faults: readonly string[]): void {
  if (faults.length === 0) return;
  const lines = faults.slice(0, FAULTS_SHOWN).map((fault) => `plan: ${truncate(fault, 1000)}`);
  if (faults.length > lines.length)
    lines.push(`And ${plural(faults.length - lines.length, 'more problem')}.`);
  throw new CountersignError('BAD_INPUT', lines.join('\n'));
}

function requireWithinLimit(plan: unknown, maxSteps: number): void {
  const count = isRecord(plan) && Array.isArray(plan['steps']) ? plan['steps'].length : 0;
  if (count <= maxSteps) return;
  throw new CountersignError(
    'LIMIT',
    `The plan has ${count} steps, over the limit of ${maxSteps}. Split it, or raise limits.stepsPerPlan in config.yml.`,
  );
}
