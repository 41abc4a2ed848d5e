import { plural } from '../text';
import type { BlockerCode, GateStageName } from './blocker-kinds';
import { findBlockers, type Blocker } from './blockers';
import type { Evidence } from './evidence';
import { isUnderWay } from './statuses';
import { describeLag } from './upstream';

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

export function evaluateGate(evidence: Evidence): Gate {
  const waivers = evidence.review?.decision === 'APPROVED' ? evidence.review.waivers : [];
  const isWaived = (blocker: Blocker): boolean =>
    blocker.waivable &&
    waivers.some(({ code, subject }) => code === blocker.code && subject === blocker.subject);
  const found = findBlockers(evidence);
  const blockers = found.filter((blocker) => !isWaived(blocker));
  const waived = found.filter(isWaived);
  const standing = blockers.filter((blocker) => blocker.nature !== 'OBSTACLE');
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
  return blockers.filter(({ blocksCompletion }) => blocksCompletion);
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

/** The target's stage is not passed while merging it is known to conflict. */
export function withExpectedConflicts(
  stages: readonly GateStage[],
  targetBranch: string,
  paths: readonly string[],
): GateStage[] {
  const summary = `Will conflict with ${targetBranch} in ${plural(paths.length, 'file')}`;
  return stages.map((one) =>
    one.name === 'TARGET' && one.state === 'PASSED' && paths.length > 0
      ? { ...one, state: 'PENDING', summary }
      : one,
  );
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
  if (blockers.some(({ nature, waivable }) => nature === 'FAULT' && !waivable)) return 'FIX';
  return has('CHECKS_PENDING') ? 'RUN_CHECKS' : 'APPROVE';
}

function stage(name: GateStageName, evidence: Evidence, blockers: Blocker[], waived: Blocker[]): GateStage {
  const isOwn = (blocker: Blocker): boolean => blocker.stage === name;
  const own = blockers.filter(isOwn);
  const blocking = own.find((blocker) => blocker.nature !== 'ROUTINE');
  if (blocking) return { name, state: 'BLOCKED', summary: blocking.label };
  if (own[0]) {
    const running = name === 'CHECKS' && isChecking(evidence);
    return { name, state: 'PENDING', summary: running ? 'Running' : own[0].label };
  }
  if (evidence.changedFileCount === 0 && !evidence.mergesUpstream && name !== 'TARGET') {
    return { name, state: 'PENDING', summary: 'Waits for changes' };
  }
  // A request for changes stands in the place of NOT_APPROVED.
  if (name === 'APPROVAL' && evidence.review?.decision !== 'APPROVED')
    return { name, state: 'PENDING', summary: 'Not approved' };
  if (name === 'TARGET' && evidence.targetLag)
    return { name, state: 'PENDING', summary: describeLag(evidence.targetBranch, evidence.targetLag) };
  const accepted = waived.find(isOwn);
  if (accepted) return { name, state: 'WAIVED', summary: `${accepted.label}, waived` };
  return { name, state: 'PASSED', summary: passedSummary(name, evidence) };
}

function passedSummary(name: GateStageName, { checks, targetBranch, target }: Evidence): string {
  switch (name) {
    case 'CHECKS':
      return checks.length === 0 ? 'None applies to these files' : `${plural(checks.length, 'check')} passed`;
    case 'REVIEW':
      return 'Nothing flagged';
    case 'APPROVAL':
      return 'Approved';
    case 'TARGET':
      return target === 'MOVED'
        ? `${targetBranch} moved; merged on landing`
        : `Up to date with ${targetBranch}`;
  }
}
