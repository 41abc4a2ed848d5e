import { isUnderWay } from '@countersign/core';
import type { Part, RequiredCheck } from '../gate/assessments.service';
import type { ValidationOrder } from '../validations/validation-queue';
import type { ValidationEntity } from '../validations/validation.entity';
import type { Survey } from './survey';

/** A further run of a check, on a tree that is made for it. */
export interface Trial {
  order: Pick<ValidationOrder, 'kind' | 'variant' | 'command' | 'files' | 'fingerprint' | 'timeoutMs'>;
  writeTree: () => Promise<string>;
  /** Null until it is queued. */
  validation: ValidationEntity | null;
}

/** The trials that are due, given the results so far. */
interface Trials {
  /** The plain base. */
  base?: Trial;
  /** The change's tests on the base's source. */
  red?: Trial;
  /** The base's tests on the change's source. */
  old?: Trial;
  /** The same, without putting back what only seems to serve them. */
  oldByName?: Trial;
  /** The change, and the base, with tests that expect wrong values. */
  control?: Trial;
  baseControl?: Trial;
}

/** One check of a session's present changes, and all that is run to know what its result is worth. */
export interface CheckTrials {
  check: RequiredCheck;
  part: Part;
  survey: Survey;
  now: ValidationEntity | null;
  hasReport: boolean;
  /** It is the one whose tests are tried without the change. */
  provesChange: boolean;
  /** Set when it failed, and so did the base, but less badly. */
  worseThanBase: string | null;
  /** It passed, or fails just as the base does, so the gate could open and waits for the trials. */
  isAwaited: boolean;
  trials: Trials;
}

export function dueTrials({ trials }: CheckTrials): Trial[] {
  const { base, red, old, oldByName, control, baseControl } = trials;
  return [...new Set([base, red, old, oldByName, control, baseControl])].filter(
    (trial) => trial !== undefined,
  );
}

/** Its validation, once that has ended by itself. */
export function resultOf(trial: Trial | undefined): ValidationEntity | null {
  const validation = trial?.validation;
  return validation && validation.status !== 'CANCELLED' && !isUnderWay(validation.status)
    ? validation
    : null;
}
