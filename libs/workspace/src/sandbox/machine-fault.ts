import { statfs } from 'node:fs/promises';
import { CountersignError, messageOf } from '@countersign/core';
import { hasCode } from '../files/if-present';

/** A command that ran out of room may have freed some as it ended. */
const LEAST_FREE_BYTES = 32 * 2 ** 20;

/** Something that the machine or its admin must provide. No change to the code can. */
export class MachineFault extends CountersignError {
  constructor(message: string) {
    super('UNAVAILABLE', message);
  }
}

export function isMachineFault(error: unknown): boolean {
  return error instanceof MachineFault || isDiskFull(error) || hasCode(error, 'EDQUOT', 'EMFILE', 'ENOMEM');
}

/** In the words of Node, git or PostgreSQL, which may keep the cause for its error's detail. */
export function isDiskFull(error: unknown): boolean {
  const detail = error instanceof Error && 'detail' in error ? String(error.detail) : '';
  return /no space left on device|out of diskspace/i.test(`${messageOf(error)} ${detail}`);
}

export function hasNoRoom(folder: string): Promise<boolean> {
  return statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize < LEAST_FREE_BYTES,
    () => false,
  );
}
