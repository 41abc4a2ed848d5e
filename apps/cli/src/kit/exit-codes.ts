import { CountersignError, messageOf } from '@countersign/core';
import { CommanderError } from 'commander';

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The user stopped waiting. The server works on. */
export class Interrupted extends Error {}

export interface Failure {
  code: string;
  message: string;
  exitCode: ExitCode;
}

export function describeFailure(error: unknown): Failure {
  const message = messageOf(error);
  if (isOurs(error)) {
    const isUsage = error.code === 'BAD_INPUT' || error.code === 'FORBIDDEN';
    return { code: error.code, message, exitCode: isUsage ? EXIT.usage : EXIT.failed };
  }
  if (error instanceof CommanderError) {
    const cause = error.code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '');
    return { code: 'BAD_INPUT', message: cause, exitCode: EXIT.usage };
  }
  return { code: error instanceof Interrupted ? 'INTERRUPTED' : 'INTERNAL', message, exitCode: EXIT.failed };
}

/** By name, because the server's bundle has a class of its own. */
function isOurs(error: unknown): error is CountersignError {
  return error instanceof Error && error.name === CountersignError.name;
}
