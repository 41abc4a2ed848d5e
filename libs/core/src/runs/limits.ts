import type { Amounts } from './budget';
import { defaultIterations } from './next-move';
import type { ApprovalLevel, RunMode } from './statuses';

interface EarlierRun {
  mode: RunMode;
  approval: ApprovalLevel;
  maxIterations: number;
  maxParallelSteps: number;
  allowance: Amounts;
}

interface GivenLimits {
  mode?: RunMode | null;
  approval?: ApprovalLevel | null;
  maxIterations?: number | null;
  maxParallelSteps?: number | null;
  budget?: Partial<Amounts> | null;
}

interface Limits {
  approval: ApprovalLevel;
  maxIterations: number | null;
  maxParallelSteps: number;
  budget: Amounts;
}

/** A run on an earlier one's plan keeps each limit of that one, unless it is given another. */
export function inheritedLimits(earlier: EarlierRun, given: GivenLimits): Limits {
  const { mode, allowance } = earlier;
  // A mode's own number of attempts says nothing about another mode.
  const changesMode = mode === 'PLAN' || (given.mode ?? mode) !== mode;
  const isChosen = !changesMode || earlier.maxIterations !== defaultIterations(mode);
  return {
    approval: given.approval ?? (earlier.approval === 'EVERY_STEP' ? 'EVERY_STEP' : 'PLAN'),
    maxIterations: given.maxIterations ?? (isChosen ? earlier.maxIterations : null),
    maxParallelSteps: given.maxParallelSteps ?? earlier.maxParallelSteps,
    budget: {
      tokens: given.budget?.tokens ?? allowance.tokens,
      costUsd: given.budget?.costUsd ?? allowance.costUsd,
      durationMs: given.budget?.durationMs ?? allowance.durationMs,
    },
  };
}
