import type { LineEvidence } from '../line-evidence';
import type { Blocker } from '../sessions/blockers';
import type { Evidence } from '../sessions/evidence';
import { evaluateGate } from '../sessions/gate';
import type { SessionStatus } from '../sessions/statuses';
import { statusInWords } from '../sessions/transitions';
import { listOf, plural } from '../text';
import { briefFor, onHold, type Brief, type ChunkChanges, type ChunkState } from './chunk-state';
import { missingEvidence, strayFiles, undecidedItems, type ClosingFacts } from './done';
import { holdFor, type Hold, type HoldReason } from './holds';
import { soundsSensitive } from './matters';
import type { QaVerdict } from './verdict';

const MOST_QA_FAULTS = 2;

/** A chunk that is at work, between two turns. */
export interface ChunkFacts extends ClosingFacts {
  state: ChunkState;
  sessionStatus: SessionStatus;
  evidence: Evidence;
  lines: readonly LineEvidence[];
  /** The latest checkpoint is a merge, so no one has tried to resolve its conflicts. */
  justMerged: boolean;
  hasSynthesizer: boolean;
}

export type ChunkMove =
  | { move: 'WAIT' | 'SYNTHESIZE' | 'DEVELOP' | 'RUN_CHECKS' | 'JUDGE' | 'LAND' | 'CLOSE' }
  /** `free`: it is not the Developer's fault, so the attempt limit grows with it. */
  | { move: 'REWORK'; feedback: string; free: boolean }
  | { move: 'HOLD'; hold: Hold };

export function nextChunkMove(facts: ChunkFacts): ChunkMove {
  const { sessionStatus, state } = facts;
  if (sessionStatus === 'LANDING') return { move: 'WAIT' };
  // A session lands only through an open gate, which answers for the checks.
  if (sessionStatus === 'LANDED' && missingEvidence(facts).length === 0) return { move: 'CLOSE' };
  if (sessionStatus !== 'OPEN') {
    return hold('SESSION_ENDED', `Its session is ${statusInWords(sessionStatus)}. A retry starts a new one.`);
  }
  if (state.brief) return developerMove(facts, state.brief);
  if (facts.notes === null) return { move: 'REWORK', feedback: 'The chunk is not finished.', free: true };
  return checksMove(facts) ?? qaMove(facts) ?? landMove(facts);
}

/** How a move changes the chunk. */
export function afterMove(state: ChunkState, move: ChunkMove): ChunkChanges {
  switch (move.move) {
    case 'DEVELOP':
      return { status: 'DEVELOPING', attempts: state.attempts + 1 };
    case 'REWORK':
      return {
        status: 'DEVELOPING',
        brief: briefFor('FIX', move.feedback),
        attemptLimit: state.attemptLimit + (move.free ? 1 : 0),
      };
    case 'JUDGE':
    case 'LAND':
      return { status: 'IN_QA' };
    case 'CLOSE':
      return { status: 'DONE' };
    case 'HOLD':
      return onHold(move.hold);
    case 'WAIT':
    case 'SYNTHESIZE':
    case 'RUN_CHECKS':
      return {};
  }
}

/** The blockers that an `accept` would waive now. Flags and secrets wait until QA has seen them. */
export function blockersToWaive({ evidence, verdict }: Pick<ChunkFacts, 'evidence' | 'verdict'>): Blocker[] {
  return evaluateGate(evidence).blockers.filter(
    ({ code, waivable }) => waivable && (verdict?.verdict === 'PASS' || code === 'CHECK_FAILS_ON_BASE'),
  );
}

export function isSensitive({ definition }: Pick<ChunkFacts, 'definition'>, brief: Brief | null): boolean {
  return soundsSensitive([definition.goal, ...definition.acceptance, brief?.feedback ?? ''].join('\n'));
}

function developerMove(facts: ChunkFacts, brief: Brief): ChunkMove {
  const { attempts, attemptLimit } = facts.state;
  if (attempts >= attemptLimit) {
    const summary = `The retry limit is reached after ${plural(attempts, 'attempt')}.`;
    return hold('RETRY_LIMIT_REACHED', summary, brief.feedback === null ? [] : [brief.feedback]);
  }
  const needsVetting = facts.hasSynthesizer && !brief.vetted && isSensitive(facts, brief);
  return { move: needsVetting ? 'SYNTHESIZE' : 'DEVELOP' };
}

function checksMove(facts: ChunkFacts): ChunkMove | null {
  const { evidence, state, definition } = facts;
  const { blockers, nextStep } = evaluateGate(evidence);
  if (nextStep === 'MAKE_CHANGES') return rework(['No file has changed, so the chunk is not implemented.']);
  if (nextStep === 'RESOLVE_CONFLICT') {
    const feedback = `Other chunks changed the same lines. Resolve the conflict in ${listOf(evidence.conflicts, 50)}: keep what both sides meant, and remove the markers.`;
    return { move: 'REWORK', feedback, free: facts.justMerged };
  }
  if (nextStep === 'WAIT') return { move: 'WAIT' };

  const obstacles = whyChecksCannotRun(evidence);
  if (obstacles.length > 0) return hold('CHECKS_CANNOT_RUN', 'Its checks cannot run.', obstacles);

  // A check that the chunk names is one that it must make pass, even if it was red before.
  const isOwn = ({ code, subject }: Blocker): boolean =>
    code === 'CHECK_FAILS_ON_BASE' &&
    definition.checks.includes(subject) &&
    state.attempts < state.attemptLimit;
  const faults = [
    ...blockers
      .filter((one) => (one.agentCanFix && !one.waivable) || isOwn(one))
      .map(({ message }) => message),
    ...strayFiles(facts).map((path) => `${path} is a stray file. Remove it.`),
  ];
  if (faults.length > 0) return rework(faults);
  if (nextStep === 'RUN_CHECKS') return { move: 'RUN_CHECKS' };
  return blockers.some(({ code }) => code === 'CHECK_FAILS_ON_BASE') ? askForWaiver(facts) : null;
}

function whyChecksCannotRun({ rulesFault, checks }: Evidence): string[] {
  if (rulesFault) return [`${rulesFault.message} ${rulesFault.nextAction}`];
  return checks
    .filter(({ status }) => status === 'ERROR' || status === 'CANCELLED')
    .map(({ name, error }) => `${name}: ${error ?? 'It was cancelled.'}`);
}

function qaMove(facts: ChunkFacts): ChunkMove | null {
  const { verdict, qaFaults } = facts;
  if (verdict === null) {
    // QA is told which lines the tests do not notice.
    if (facts.lines.some(({ status }) => status === 'PENDING')) return { move: 'WAIT' };
    if (qaFaults.length < MOST_QA_FAULTS) return { move: 'JUDGE' };
    return hold('NO_VERDICT', 'QA gave no verdict that can be read.', qaFaults.slice(-1));
  }
  if (verdict.matters.length > 0) {
    const summary = `QA raises what a person must decide: ${listOf(verdict.matters)}.`;
    return hold('REQUIRES_DECISION', summary, findingsOf(verdict));
  }
  if (verdict.verdict === 'BLOCKED') return blockedMove(verdict);
  const [item] = undecidedItems(facts);
  return item ? hold('UNDECIDED_ITEM', 'QA passed it, but found something serious.', [item.text]) : null;
}

function blockedMove(verdict: QaVerdict): ChunkMove {
  const findings = findingsOf(verdict);
  switch (verdict.classification) {
    case 'fixable':
      return rework(['QA blocked the change.', ...findings]);
    case 'requires_decision':
      return hold('REQUIRES_DECISION', 'QA says that it needs a decision.', findings);
    case 'scope_change':
      return hold('SCOPE_CHANGE', 'QA says that its scope would have to change.', findings);
    case null:
      return hold('UNCLASSIFIED', 'QA blocked it, and did not say whether that can be fixed.', findings);
  }
}

function landMove(facts: ChunkFacts): ChunkMove {
  const { obstacle } = facts.evidence;
  if (blockersToWaive(facts).length > 0) return askForWaiver(facts);
  if (obstacle) return hold('FAULT', 'It could not land on the package’s branch.', [obstacle.message]);
  return { move: missingEvidence(facts).length === 0 ? 'LAND' : 'JUDGE' };
}

function askForWaiver(facts: ChunkFacts): ChunkMove {
  const summary = `After ${plural(facts.state.attempts, 'attempt')}, it has a blocker that only a person can accept.`;
  return hold(
    'NEEDS_WAIVER',
    summary,
    blockersToWaive(facts).map(({ message }) => message),
  );
}

function findingsOf({ findings, criteria }: QaVerdict): string[] {
  const unmet = criteria.filter(({ met }) => !met);
  return [
    ...findings,
    ...unmet.map(({ criterion, evidence }) => `Not met: ${criterion}. ${evidence}`.trim()),
  ];
}

function rework(lines: readonly string[]): ChunkMove {
  return { move: 'REWORK', feedback: lines.join('\n'), free: false };
}

function hold(reason: HoldReason, summary: string, details: readonly string[] = []): ChunkMove {
  return { move: 'HOLD', hold: holdFor(reason, summary, details) };
}

/** What the chunk's evidence says of a move that sends it back, holds it or closes it. */
export function reasonFor(
  next: ChunkMove,
  session: { targetBranch: string; landedCommit: string | null },
): string {
  if (next.move === 'REWORK') return `It goes back to the Developer.\n${next.feedback}`;
  if (next.move === 'HOLD') return [next.hold.summary, next.hold.details ?? ''].join('\n').trim();
  return `Committed on ${session.targetBranch} as ${session.landedCommit?.slice(0, 7) ?? ''}.`;
}
