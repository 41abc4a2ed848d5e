import { replyValue } from '../autopilot/reply-value';
import { CountersignError } from '../errors';
import { truncate } from '../text';
import { bullets } from '../text/prompt-parts';
import { sentencesField } from '../turns/sentences';
import { CRITIQUE_KEYS, MOST_QUESTIONS, readCritique, type Critique } from './critique';
import { draftSchema, parseDraftValue, type RequirementDraft } from './draft';
import { readPlan, withOpenQuestions, type PlanFacts } from './plan';
import {
  latestVersion,
  STEP_ROLES,
  type RequirementState,
  type RequirementStep,
  type RequirementVersion,
} from './state';

/** Blocking critiques, and unusable replies in a row, after which a person is asked. */
const MOST_TRIES = 3;
const REPLY_QUOTED = 30_000;

const REPLY_KEYS: Record<RequirementStep, readonly string[]> = {
  DRAFTING: Object.keys(draftSchema.shape),
  REVIEWING: CRITIQUE_KEYS,
  PLANNING: ['chunks', 'stopAfter', 'openQuestions'],
  REVIEWING_PLAN: CRITIQUE_KEYS,
};

export type Changes = Partial<RequirementState> & Pick<RequirementState, 'status'>;

export function afterReply(
  state: RequirementState,
  step: RequirementStep,
  reply: string,
  facts: PlanFacts,
): Changes {
  try {
    return { ...afterValue(state, step, replyValue(reply, REPLY_KEYS[step]), facts), fault: null };
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    const count = (state.fault?.count ?? 0) + 1;
    const fault = { reply: truncate(reply, REPLY_QUOTED), problem: error.message, count };
    if (count < MOST_TRIES) return { status: step, fault };
    const reason = `The ${STEP_ROLES[step]} role gave ${count} replies in a row that could not be used.`;
    return { status: 'BLOCKED', fault, hold: { step, reason, details: fault.problem } };
  }
}

export function withVersion(
  { versions }: RequirementState,
  draft: RequirementDraft,
  author: string,
): Changes {
  const version = { number: versions.length + 1, draft, author, review: null, approvedBy: null };
  return { status: 'REVIEWING', versions: [...versions, version], findings: [], plan: null };
}

export function requireLatest(state: RequirementState): RequirementVersion {
  const latest = latestVersion(state);
  if (latest) return latest;
  throw new CountersignError('CONFLICT', 'The requirement has no draft yet. Wait for Intake, or write one.');
}

function afterValue(
  state: RequirementState,
  step: RequirementStep,
  value: unknown,
  facts: PlanFacts,
): Changes {
  switch (step) {
    case 'DRAFTING':
      return withVersion(state, draftOf(value), STEP_ROLES.DRAFTING);
    case 'REVIEWING':
      return afterCritique(state, readCritique(value));
    case 'PLANNING':
      return {
        status: 'REVIEWING_PLAN',
        plan: readPlan(value, requireLatest(state).draft, facts),
        findings: [],
      };
    case 'REVIEWING_PLAN':
      return afterPlanCritique(state, readCritique(value));
  }
}

/** "None" is no open question, and would be put to a person as one. */
function draftOf(value: unknown): RequirementDraft {
  const draft = parseDraftValue(value);
  return { ...draft, openQuestions: sentencesField.parse(draft.openQuestions) };
}

function afterCritique(state: RequirementState, critique: Critique): Changes {
  const versions = state.versions.with(-1, { ...requireLatest(state), review: critique });
  if (critique.verdict === 'PASS') return { status: 'WAITING_FOR_APPROVAL', versions };
  const changes = sendBack(state, 'DRAFTING', critique);
  if (changes.status === 'BLOCKED' || critique.questions.length === 0) return { ...changes, versions };
  const unanswered = critique.questions.slice(0, MOST_QUESTIONS);
  return { ...changes, status: 'WAITING_FOR_ANSWERS', versions, unanswered };
}

/** What only a person can decide stays with the plan, for them to settle in the draft package. */
function afterPlanCritique(state: RequirementState, critique: Critique): Changes {
  if (critique.verdict === 'PASS') return { status: 'PLANNED' };
  const plan = state.plan && withOpenQuestions(state.plan, critique.questions);
  return { ...sendBack(state, 'PLANNING', critique), plan };
}

function sendBack(state: RequirementState, step: 'DRAFTING' | 'PLANNING', critique: Critique): Changes {
  const blocks = state.blocks + 1;
  const findings = [...critique.findings, ...critique.questions.map((question) => `Undecided: ${question}`)];
  if (blocks < MOST_TRIES) return { status: step, blocks, findings };
  const reason = `Requirements Review has blocked the ${step === 'DRAFTING' ? 'draft' : 'plan'} ${blocks} times.`;
  return { status: 'BLOCKED', blocks, findings, hold: { step, reason, details: bullets(findings) } };
}
