import { CountersignError } from '@countersign/core';
import { codesOption, textOption } from '../kit';

export const waiverOptions = {
  waive: codesOption('--waive <code>', 'accept a blocker such as NO_CHECKS; may be repeated'),
  reason: textOption('--reason <text>', 'why; it stays on record, and --waive needs it'),
};

export interface Waiver {
  waive: string[];
  reason?: string;
}

export function requireReason({ waive, reason }: Waiver): void {
  if (waive.length > 0 && !reason?.trim()) {
    throw new CountersignError('BAD_INPUT', 'A waiver stays on record with its reason. Add --reason "WHY".');
  }
}
