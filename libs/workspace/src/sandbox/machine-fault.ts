import { CountersignError } from '@countersign/core';
import { hasCode } from '../files/if-present';

/** Something that the machine or its admin must provide. No change to the code can. */
export class MachineFault extends CountersignError {
  constructor(message: string) {
    super('UNAVAILABLE', message);
  }
}

export function isMachineFault(error: unknown): boolean {
  return error instanceof MachineFault || hasCode(error, 'ENOSPC', 'EDQUOT', 'EMFILE', 'ENOMEM');
}
