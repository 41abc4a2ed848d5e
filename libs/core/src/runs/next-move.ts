import { statusInWords, type SessionStatus } from '../sessions';
import { listOf, plural } from '../text';
import type { TurnOutcome } from '../turns';
import { excerpt, type Verdict } from './check-feedback';
import {
  hasStepEnded,
  type ApprovalLevel,
  type RunEnding,
  type RunMode,
  type RunStatus,
  type StepStatus,
} from './statuses';

/** Where a run is in its loop. ASK: a question of its own is open, and the answer sets the next phase. */
export type RunPhase = 'PLAN' | 'PROPOSE' | 'ASK' | 'BEGIN' | 'EXECUTE' | 'WORK' | 'CHECK' | 'REWIND';

interface StepState {
  key: string;
  status: StepStatus;
  output: string | null;
  error: string | null;
}

export interface RunState {
  mode: RunMode;
  approval: ApprovalLevel;
  dryRun: boolean;
  phase: RunPhase;
  /** Attempts begun so far. */
  iteration: number;
  maxIterations: number;
  hasPlanner: boolean;
  /** Null while its session goes on, and in a dry run. */
  sessionEndedAs: SessionStatus | null;
  /** By a person, or by a question about its budget. */
  isHeld: boolean;
  /** What is used up, in words. */
  exhausted: string | null;
  isSetupUnderWay: boolean;
  /** The planner's or the agent's turn of this phase. */
  turn: TurnOutcome | null;
  /** Those of the latest plan. */
  steps: readonly StepState[];
  /** No job executes the steps, though one of them could go on. */
  needsExecutor: boolean;
  /** The latest plan is there to reproduce a failure. */
  isReproducing: boolean;
  verdict: Verdict;
}

export type RunMove =
  | { move: 'WAIT' | 'ASK_PLANNER' | 'ASK_APPROVAL' | 'APPROVE' | 'BEGIN' | 'EXECUTE' | 'ASK_AGENT' }
  | { move: 'CHECK' | 'KEEP_REPRODUCTION' | 'REWIND' }
  | { move: 'READ_REPLY'; reply: string }
  | { move: 'ASK_BUDGET'; exhausted: string }
  | { move: 'RETRY'; reason: string; feedback: string }
  | { move: 'END'; status: RunEnding; reason: string | null; feedback?: string };

const WAIT = { move: 'WAIT' } as const;
const STEP_OUTPUT_QUOTED = { failed: 4000, succeeded: 1000 };

export function defaultIterations(mode: RunMode): number {
  return { PLAN: 1, EXECUTE: 1, ORCHESTRATE: 5, DEBUG: 5, AGENT: 10 }[mode];
}

/** The one place that decides what a run does next. */
export function nextMove(run: RunState): RunMove {
  if (run.sessionEndedAs !== null) {
    const reason = `Its session ended as ${statusInWords(run.sessionEndedAs)}.`;
    return { move: 'END', status: 'CANCELLED', reason };
  }
  if (run.isHeld) return WAIT;
  const next = moveInPhase(run);
  if (run.exhausted === null || !spendsMore(run, next)) return next;
  if (run.dryRun)
    return { move: 'END', status: 'FAILED', reason: `The budget is used up: ${run.exhausted}.` };
  return { move: 'ASK_BUDGET', exhausted: run.exhausted };
}

/** What people see of a run that has not ended. `asked`: the kinds of its open questions. */
export function statusUnderWay(
  run: { phase: RunPhase; isHeld: boolean; isExecuting: boolean },
  asked: readonly string[],
): RunStatus {
  if (run.isHeld) return 'PAUSED';
  const canWait = ['PLAN', 'ASK', 'EXECUTE', 'WORK'].includes(run.phase) && !run.isExecuting;
  if (canWait && asked.length > 0) {
    const isApproval = asked.includes('APPROVAL') || asked.includes('PERMISSION');
    return isApproval ? 'WAITING_FOR_APPROVAL' : 'WAITING_FOR_CLARIFICATION';
  }
  return ['PLAN', 'PROPOSE', 'ASK', 'REWIND'].includes(run.phase) ? 'PLANNING' : 'RUNNING';
}

/** Work that is done may still be read and checked, so a budget never throws away what it has paid for. */
function spendsMore({ phase, turn }: RunState, { move }: RunMove): boolean {
  if (move === 'WAIT') return phase === 'EXECUTE' || turn?.state === 'UNDER_WAY';
  return ['ASK_PLANNER', 'ASK_AGENT', 'BEGIN', 'EXECUTE'].includes(move);
}

function moveInPhase(run: RunState): RunMove {
  switch (run.phase) {
    case 'PLAN':
    case 'WORK':
      return duringTurn(run);
    case 'PROPOSE':
      if (run.dryRun) return { move: 'END', status: 'DRY_RUN', reason: null };
      if (run.mode === 'PLAN') return { move: 'END', status: 'PLANNED', reason: null };
      return { move: run.approval === 'NONE' ? 'APPROVE' : 'ASK_APPROVAL' };
    case 'ASK':
      return WAIT;
    case 'BEGIN':
      return run.isSetupUnderWay ? WAIT : { move: 'BEGIN' };
    case 'EXECUTE':
      return duringSteps(run);
    case 'CHECK':
      if (run.verdict.state === 'PENDING') return WAIT;
      if (run.verdict.state === 'CANNOT_RUN')
        return { move: 'END', status: 'FAILED', reason: run.verdict.reason };
      if (run.verdict.state === 'FAILED') return afterFailure(run, run.verdict.reason, run.verdict.feedback);
      return run.isReproducing
        ? { move: 'KEEP_REPRODUCTION' }
        : { move: 'END', status: 'COMPLETED', reason: null };
    case 'REWIND':
      return { move: 'REWIND' };
  }
}

function duringTurn({ phase, turn, isSetupUnderWay }: RunState): RunMove {
  if (turn === null && phase === 'PLAN') return { move: 'ASK_PLANNER' };
  if (turn === null) return isSetupUnderWay ? WAIT : { move: 'ASK_AGENT' };
  if (turn.state === 'UNDER_WAY') return WAIT;
  if (turn.state !== 'REPLIED') {
    const cause = turn.state === 'FAILED' ? `failed: ${turn.problem}` : 'was cancelled.';
    const reason = `The ${phase === 'PLAN' ? 'planner' : 'developer'}'s turn ${cause}`;
    return { move: 'END', status: 'FAILED', reason };
  }
  return phase === 'PLAN' ? { move: 'READ_REPLY', reply: turn.reply } : { move: 'CHECK' };
}

function duringSteps(run: RunState): RunMove {
  if (!run.steps.every(({ status }) => hasStepEnded(status)))
    return run.needsExecutor ? { move: 'EXECUTE' } : WAIT;
  const failed = run.steps.filter(({ status }) => status === 'FAILED').map(({ key }) => key);
  if (failed.length === 0) return { move: 'CHECK' };
  const reason = `${failed.length > 1 ? 'The steps' : 'The step'} ${listOf(failed)} failed.`;
  return afterFailure(run, reason, '');
}

function afterFailure(run: RunState, reason: string, checkFeedback: string): RunMove {
  const feedback = [...run.steps.map(describeStep), checkFeedback].join('\n').trim();
  const stop = (why: string): RunMove => ({
    move: 'END',
    status: 'FAILED',
    reason: `${reason} ${why}`,
    feedback,
  });
  if (run.mode === 'EXECUTE') return stop('This mode makes one pass.');
  if (run.iteration >= run.maxIterations)
    return stop(`The limit of ${plural(run.maxIterations, 'iteration')} is reached.`);
  if (run.mode !== 'AGENT' && !run.hasPlanner) {
    return stop('There is no planner to make another plan. Add a model or an agent to config.yml.');
  }
  return { move: 'RETRY', reason, feedback };
}

function describeStep({ key, status, output, error }: StepState): string {
  const length = status === 'FAILED' ? STEP_OUTPUT_QUOTED.failed : STEP_OUTPUT_QUOTED.succeeded;
  return `Step ${key}: ${status.toLowerCase()}\n${excerpt(output || (error ?? ''), length)}`.trimEnd();
}
