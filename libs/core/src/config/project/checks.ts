import { z } from 'zod';
import { durationField, textField } from '../fields';
import { reportPathField } from './paths';

export const DEFAULT_TIMEOUT_MS = 30 * 60_000;

export interface CheckDefinition {
  name: string;
  command: string;
  timeoutMs: number;
  report?: string;
  runFiles?: string;
  /** Checks that run first in its checkout. */
  needs?: string[];
  services?: string[];
}

const checkSchema = z.union([
  textField,
  z.object({
    run: textField.describe(
      'The shell command. The check passes when it exits with 0 and reports no failed test.',
    ),
    timeout: durationField.optional().describe('How long it may run, such as 10m. Default: 30m.'),
    report: reportPathField.optional().describe('A path or glob of the JUnit XML or TAP that it writes.'),
    runFiles: textField
      .refine((command) => command.includes('{files}'), 'must hold {files}, such as "npx jest {files}".')
      .optional()
      .describe('The shell command that runs only some test files. {files} stands for their names.'),
    needs: z.array(textField).optional().describe('Checks that run first, so that it sees what they made.'),
    services: z.array(textField).optional().describe('Services that run beside it, in its own network.'),
  }),
]);

export const checksSchema = z.record(z.string().min(1), checkSchema).transform((checks) =>
  Object.entries(checks).map(([name, check]): CheckDefinition => {
    const {
      run,
      timeout = DEFAULT_TIMEOUT_MS,
      ...tests
    } = typeof check === 'string' ? { run: check } : check;
    return { name, command: run, timeoutMs: timeout, ...tests };
  }),
);
