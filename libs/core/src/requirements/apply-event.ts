import { CountersignError } from '../errors';
import { statusInWords, transition } from '../sessions/transitions';
import { renderDraft, type RequirementDraft } from './draft';
import { withOpenQuestions, type PlanFacts } from './plan';
import { afterReply, requireLatest, withVersion, type Changes } from './replies';
import {
  isStep,
  latestVersion,
  REQUIREMENT_TRANSITIONS,
  STEP_ROLES,
  type Guidance,
  type RequirementState,
  type RequirementStep,
} from './state';

export type RequirementEvent =
  | { type: 'REPLIED'; reply: string; facts: PlanFacts }
  | { type: 'FAILED'; problem: string }
  | { type: 'ANSWERED'; question: string; answer: string }
  | { type: 'EDITED'; draft: RequirementDraft; by: string }
  | { type: 'CHANGE_REQUESTED'; request: string }
  /** With a package, planning again is the person's choice: they may prefer to edit that. */
  | { type: 'APPROVED'; version: number; by: string; hasPackage: boolean }
  | { type: 'PLAN_REQUESTED'; guidance: string | null }
  | { type: 'RETRIED'; guidance: string | null }
  | { type: 'PLAN_ACCEPTED' }
  | { type: 'CANCELLED' };

/** After a person has acted, the roles get all their tries again. */
const FRESH_START = { blocks: 0, fault: null };

/** The only way in which a requirement changes. Throws when its state does not allow the event. */
export function applyRequirementEvent(state: RequirementState, event: RequirementEvent): RequirementState {
  const changes = changesFor(state, event);
  const status = transition(REQUIREMENT_TRANSITIONS, 'The requirement', state.status, changes.status);
  return { ...state, hold: null, unanswered: [], ...changes, status };
}

/** `seen` is the version that a person had before them. */
export function requireSeenVersion(state: RequirementState, seen: number): void {
  const number = latestVersion(state)?.number ?? 0;
  if (seen === number) return;
  const message = `The requirement's latest version is ${number}, not ${seen}. Read it again first.`;
  throw new CountersignError('STALE', message);
}

function changesFor(state: RequirementState, event: RequirementEvent): Changes {
  switch (event.type) {
    case 'REPLIED':
      return afterReply(state, stepOf(state), event.reply, event.facts);
    case 'FAILED': {
      const step = stepOf(state);
      const reason = `The ${STEP_ROLES[step]} role could not do its work.`;
      return { status: 'BLOCKED', hold: { step, reason, details: event.problem } };
    }
    case 'ANSWERED':
      return afterAnswer(state, event.question, event.answer);
    case 'EDITED':
      return afterEdit(state, event.draft, event.by);
    case 'CHANGE_REQUESTED': {
      const findings = latestVersion(state)?.review?.verdict === 'BLOCKED' ? state.findings : [];
      return {
        ...FRESH_START,
        status: 'DRAFTING',
        guidance: told(state, event.request),
        findings,
        plan: null,
      };
    }
    case 'APPROVED':
      return afterApproval(state, event);
    case 'PLAN_REQUESTED':
      if (state.status !== 'APPROVED' && state.status !== 'PLANNED' && !isPlanningHeld(state))
        refuse(state, 'Only an approved version that no role is at work on can be planned.');
      return { ...FRESH_START, status: 'PLANNING', guidance: told(state, event.guidance) };
    case 'RETRIED':
      if (!state.hold) refuse(state, 'Only a blocked one can be retried.');
      return {
        status: state.hold.step,
        guidance: told(state, event.guidance),
        blocks: 0,
        fault: state.fault && { ...state.fault, count: 0 },
      };
    case 'PLAN_ACCEPTED':
      if (!isPlanningHeld(state) || !state.plan) refuse(state, 'It has no blocked plan to accept.');
      return {
        ...FRESH_START,
        status: 'PLANNED',
        plan: withOpenQuestions(state.plan, state.findings),
        findings: [],
      };
    case 'CANCELLED':
      return { status: 'CANCELLED' };
  }
}

function afterAnswer(state: RequirementState, question: string, text: string): Changes {
  if (!state.unanswered.includes(question)) refuse(state, 'It does not wait for that answer.');
  const unanswered = state.unanswered.filter((one) => one !== question);
  const guidance = [...state.guidance, { question, text }];
  return { status: unanswered.length > 0 ? 'WAITING_FOR_ANSWERS' : 'DRAFTING', unanswered, guidance };
}

function afterEdit(state: RequirementState, draft: RequirementDraft, by: string): Changes {
  const latest = latestVersion(state);
  if (latest && renderDraft(latest.draft) === renderDraft(draft))
    throw new CountersignError('BAD_INPUT', `That is the same as version ${latest.number}. Change it first.`);
  return { ...FRESH_START, ...withVersion(state, draft, by) };
}

function afterApproval(
  state: RequirementState,
  { version, by, hasPackage }: Extract<RequirementEvent, { type: 'APPROVED' }>,
): Changes {
  const latest = requireLatest(state);
  requireSeenVersion(state, version);
  if (state.status !== 'WAITING_FOR_APPROVAL')
    refuse(state, 'A version can be approved once, after Requirements Review has passed it.');
  const versions = state.versions.with(-1, { ...latest, approvedBy: by });
  return { ...FRESH_START, status: hasPackage ? 'APPROVED' : 'PLANNING', versions };
}

function isPlanningHeld({ hold }: RequirementState): boolean {
  return hold?.step === 'PLANNING' || hold?.step === 'REVIEWING_PLAN';
}

function told({ guidance }: RequirementState, text: string | null): Guidance[] {
  return text ? [...guidance, { question: null, text }] : guidance;
}

function stepOf(state: RequirementState): RequirementStep {
  return isStep(state.status) ? state.status : refuse(state, 'No role is at work on it.');
}

function refuse({ status }: RequirementState, why: string): never {
  const message = `The requirement is ${statusInWords(status)}. ${why} See \`countersign requirement show\`.`;
  throw new CountersignError('CONFLICT', message);
}
