import type { PromptedRole } from '../roles';
import type { TransitionTable } from '../sessions/transitions';
import type { Critique } from './critique';
import type { RequirementDraft } from './draft';
import type { ProposedPlan } from './plan';

/** The statuses in which a role is at work. */
export const REQUIREMENT_STEPS = ['DRAFTING', 'REVIEWING', 'PLANNING', 'REVIEWING_PLAN'] as const;

export const REQUIREMENT_STATUSES = [
  ...REQUIREMENT_STEPS,
  'WAITING_FOR_ANSWERS',
  'WAITING_FOR_APPROVAL',
  'BLOCKED',
  'APPROVED',
  'PLANNED',
  'CANCELLED',
] as const;

export type RequirementStep = (typeof REQUIREMENT_STEPS)[number];
export type RequirementStatus = (typeof REQUIREMENT_STATUSES)[number];

/** A person may always ask for a change, make one, or give up. */
const BY_A_PERSON = ['DRAFTING', 'REVIEWING', 'CANCELLED'] as const;

export const REQUIREMENT_TRANSITIONS: TransitionTable<RequirementStatus> = {
  DRAFTING: [...BY_A_PERSON, 'BLOCKED'],
  REVIEWING: [...BY_A_PERSON, 'WAITING_FOR_ANSWERS', 'WAITING_FOR_APPROVAL', 'BLOCKED'],
  WAITING_FOR_ANSWERS: [...BY_A_PERSON, 'WAITING_FOR_ANSWERS'],
  WAITING_FOR_APPROVAL: [...BY_A_PERSON, 'PLANNING', 'APPROVED'],
  APPROVED: [...BY_A_PERSON, 'PLANNING'],
  PLANNING: [...BY_A_PERSON, 'PLANNING', 'REVIEWING_PLAN', 'BLOCKED'],
  REVIEWING_PLAN: [...BY_A_PERSON, 'REVIEWING_PLAN', 'PLANNING', 'PLANNED', 'BLOCKED'],
  PLANNED: [...BY_A_PERSON, 'PLANNING'],
  BLOCKED: [...BY_A_PERSON, 'PLANNING', 'REVIEWING_PLAN', 'PLANNED'],
  CANCELLED: [],
};

export const STEP_ROLES: Readonly<Record<RequirementStep, PromptedRole>> = {
  DRAFTING: 'intake',
  REVIEWING: 'requirements-review',
  PLANNING: 'chunk-planner',
  REVIEWING_PLAN: 'requirements-review',
};

/** Its draft never changes: an edit makes the next version. */
export interface RequirementVersion {
  number: number;
  draft: RequirementDraft;
  author: string;
  review: Critique | null;
  approvedBy: string | null;
}

/** Something that a person said: an answer, or without a question, a request. */
export interface Guidance {
  question: string | null;
  text: string;
}

export interface RequirementState {
  status: RequirementStatus;
  /** The idea or the document, as it was given. */
  source: string;
  /** Oldest first. */
  versions: RequirementVersion[];
  guidance: Guidance[];
  /** The critique's questions that have no answer yet. */
  unanswered: string[];
  /** What the last critique wants mended. */
  findings: string[];
  /** The critiques that have blocked since a person last gave it a fresh start. */
  blocks: number;
  /** The last reply, if it could not be used, and how many in a row could not. */
  fault: { reply: string; problem: string; count: number } | null;
  /** The latest plan for the latest version in which code found no fault. */
  plan: ProposedPlan | null;
  /** Why it is BLOCKED, and where a retry begins. */
  hold: { step: RequirementStep; reason: string; details: string } | null;
}

export function newRequirement(source: string): RequirementState {
  const nothingYet = { versions: [], guidance: [], unanswered: [], findings: [] };
  return { status: 'DRAFTING', source, ...nothingYet, blocks: 0, fault: null, plan: null, hold: null };
}

export function isStep(status: RequirementStatus): status is RequirementStep {
  return status in STEP_ROLES;
}

export function latestVersion({ versions }: RequirementState): RequirementVersion | null {
  return versions.at(-1) ?? null;
}

export function approvedVersion({ versions }: RequirementState): RequirementVersion | null {
  return versions.findLast(({ approvedBy }) => approvedBy !== null) ?? null;
}
