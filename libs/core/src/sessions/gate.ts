import { plural } from '../text';
import { BLOCKER_KINDS, findBlockers, type Blocker, type BlockerCode, type GateStageName } from './blockers';
import type { Evidence } from './evidence';
import { isUnderWay } from './statuses';

export type GateStageState = 'PASSED' | 'PENDING' | 'BLOCKED' | 'WAIVED';
export type NextStep =
  'MAKE_CHANGES' | 'RUN_CHECKS' | 'WAIT' | 'FIX' | 'RESOLVE_CONFLICT' | 'APPROVE' | 'LAND';

export interface GateStage {
  name: GateStageName;
  state: GateStageState;
  summary: string;
}

export interface Gate {
  /** Whether a landing may be tried. An obstacle that the last one met does not close the gate. */
  open: boolean;
  blockers: Blocker[];
  waived: Blocker[];
  stages: GateStage[];
  nextStep: NextStep;
}

const STAGES: readonly GateStageName[] = ['CHECKS', 'REVIEW', 'APPROVAL', 'TARGET'];
const WAITING: readonly BlockerCode[] = ['NO_CHANGES', 'CHECKS_PENDING', 'NOT_APPROVED'];

const SHORT_WORDS: Record<BlockerCode, string> = {
  NO_CHANGES: 'No changes yet',
  INVALID_RULES: 'Rules cannot be read',
  NO_CHECKS: 'No checks set up',
  CHECKS_PENDING: 'Not run yet',
  CHECK_FAILED: 'A check failed',
  CHECK_FAILS_ON_BASE: 'Fails on the target too',
  NOT_PROVED: 'No proof',
  HOOK_FAILED: 'A hook failed',
  FILE_TOO_LARGE: 'A file is too large',
  SECRET: 'Possible secret',
  FLAGGED: 'Flagged for you',
  CHANGES_REQUESTED: 'Changes requested',
  NOT_APPROVED: 'Not approved yet',
  CONFLICT: 'Conflict',
  TARGET_BUSY: 'Target is busy',
  COMMIT_FAILED: 'Could not commit',
};

export function evaluateGate(evidence: Evidence): Gate {
  const waivers = evidence.review?.decision === 'APPROVED' ? evidence.review.waivers : [];
  const isWaived = (blocker: Blocker): boolean =>
    blocker.waivable &&
    waivers.some(({ code, subject }) => code === blocker.code && subject === blocker.subject);
  const found = findBlockers(evidence);
  const blockers = found.filter((blocker) => !isWaived(blocker));
  const waived = found.filter(isWaived);
  const standing = blockers.filter((blocker) => blocker.code !== evidence.obstacle?.code);
  return {
    open: standing.length === 0,
    blockers,
    waived,
    stages: STAGES.map((name) => stage(name, evidence, blockers, waived)),
    nextStep: nextStep(evidence, standing),
  };
}

/** What keeps work from resting on a branch as COMPLETED. That takes passing checks, but no approval. */
export function completionBlockers({ blockers }: Gate): Blocker[] {
  const harmless: readonly BlockerCode[] = [
    'NO_CHANGES',
    'NO_CHECKS',
    'FLAGGED',
    'NOT_APPROVED',
    'TARGET_BUSY',
    'COMMIT_FAILED',
  ];
  return blockers.filter((blocker) => !harmless.includes(blocker.code));
}

/** What a queued landing does now. It sees checks through by itself, and leaves all else to a person. */
export function landingMove(evidence: Evidence): 'LAND' | 'RUN_CHECKS' | 'WAIT' | 'STOP' {
  const { nextStep: step, blockers } = evaluateGate(evidence);
  if (step === 'LAND') return 'LAND';
  const wasCancelled = evidence.checks.some((check) => check.status === 'CANCELLED');
  const needsPerson = blockers.some(({ code }) => code !== 'CHECKS_PENDING' && code !== 'CHECK_FAILED');
  if (wasCancelled || needsPerson) return 'STOP';
  return step === 'RUN_CHECKS' || step === 'WAIT' ? step : 'STOP';
}

export function describeBlockers(blockers: readonly Blocker[]): string {
  return blockers.map(({ code, message, nextAction }) => `${code}: ${message} ${nextAction}`).join('\n');
}

function isChecking({ checks }: Evidence): boolean {
  return checks.some((check) => isUnderWay(check.status) || isUnderWay(check.statusOnBase));
}

function nextStep(evidence: Evidence, blockers: readonly Blocker[]): NextStep {
  const has = (code: BlockerCode): boolean => blockers.some((blocker) => blocker.code === code);
  if (blockers.length === 0) return 'LAND';
  if (has('NO_CHANGES')) return 'MAKE_CHANGES';
  if (has('CONFLICT')) return 'RESOLVE_CONFLICT';
  if (isChecking(evidence)) return 'WAIT';
  if (blockers.some(({ code, waivable }) => !waivable && !WAITING.includes(code))) return 'FIX';
  return has('CHECKS_PENDING') ? 'RUN_CHECKS' : 'APPROVE';
}

function stage(name: GateStageName, evidence: Evidence, blockers: Blocker[], waived: Blocker[]): GateStage {
  const isOwn = (blocker: Blocker): boolean => BLOCKER_KINDS[blocker.code].stage === name;
  const own = blockers.filter(isOwn);
  const blocking = own.find((blocker) => !WAITING.includes(blocker.code));
  if (blocking) return { name, state: 'BLOCKED', summary: SHORT_WORDS[blocking.code] };
  if (own[0]) {
    const running = name === 'CHECKS' && isChecking(evidence);
    return { name, state: 'PENDING', summary: running ? 'Running' : SHORT_WORDS[own[0].code] };
  }
  if (evidence.changedFileCount === 0 && name !== 'TARGET') {
    return { name, state: 'PENDING', summary: 'Waits for changes' };
  }
  const accepted = waived.find(isOwn);
  if (accepted) return { name, state: 'WAIVED', summary: `${SHORT_WORDS[accepted.code]}, waived` };
  return { name, state: 'PASSED', summary: passedSummary(name, evidence) };
}

function passedSummary(name: GateStageName, { checks, targetBranch, targetMoved }: Evidence): string {
  switch (name) {
    case 'CHECKS':
      return checks.length === 0 ? 'None applies to these files' : `${plural(checks.length, 'check')} passed`;
    case 'REVIEW':
      return 'Nothing flagged';
    case 'APPROVAL':
      return 'Approved';
    case 'TARGET':
      return targetMoved ? `${targetBranch} moved; merged on landing` : `Up to date with ${targetBranch}`;
  }
}
