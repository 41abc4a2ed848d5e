import { PACKAGE_TRANSITIONS } from '../autopilot/statuses';
import { shortId, titleOf } from '../sessions';
import { isFinal } from '../sessions/transitions';
import { plural } from '../text';
import type { RequirementEvent } from './apply-event';
import { requirementProgress, type PlannedPackageFacts, type RequirementProgress } from './progress';
import { isStep, latestVersion, type RequirementState } from './state';

export interface RequirementStanding {
  /** Null unless it is PLANNED. */
  progress: RequirementProgress | null;
  summary: string;
  /** What a person can do next. Null when there is nothing. */
  command: string | null;
}

interface StandingIds {
  requirementId: string;
  questionId: string | null;
}

export function requirementTitle(state: RequirementState): string {
  return titleOf(latestVersion(state)?.draft.title ?? state.source.replace(/^#+\s+/, ''));
}

export function requirementSummary(state: RequirementState): string {
  const version = `version ${state.versions.length}`;
  switch (state.status) {
    case 'DRAFTING':
      return `Intake is drafting version ${state.versions.length + 1}.`;
    case 'REVIEWING':
      return `Requirements Review is reading ${version}.`;
    case 'WAITING_FOR_ANSWERS':
      return `Requirements Review blocked ${version}, and waits for ${plural(state.unanswered.length, 'answer')}.`;
    case 'WAITING_FOR_APPROVAL':
      return `Requirements Review passed ${version}, which waits for approval.`;
    case 'APPROVED':
      return `Its package is older than the approved ${version}. Edit the package, or plan again.`;
    case 'PLANNING':
      return `The Chunk Planner is splitting ${version}.`;
    case 'REVIEWING_PLAN':
      return `Requirements Review is reading the plan for ${version}.`;
    case 'PLANNED':
      return `A work package was drafted from ${version}.`;
    case 'BLOCKED':
      return state.hold?.reason ?? 'It waits for a person.';
    case 'CANCELLED':
      return 'It was cancelled.';
  }
}

export function requirementStanding(
  state: RequirementState,
  ids: StandingIds,
  packages: readonly PlannedPackageFacts[],
): RequirementStanding {
  // The only question while a role should be at work is that about its cancelled job.
  if (isStep(state.status) && ids.questionId !== null) {
    const command = `countersign question answer ${shortId(ids.questionId)} retry`;
    return { progress: null, summary: 'It stands still, because its job was cancelled.', command };
  }
  if (state.status !== 'PLANNED') {
    const command = nextCommand(state, ids);
    return {
      progress: null,
      summary: requirementSummary(state),
      command: command && `countersign ${command}`,
    };
  }

  const { progress, summary } = requirementProgress(latestVersion(state)?.draft.acceptance ?? [], packages);
  const open = packages.findLast(({ workPackage }) => !isFinal(PACKAGE_TRANSITIONS, workPackage.status));
  const command = open
    ? `package show ${shortId(open.workPackage.id)}`
    : `requirement plan ${shortId(ids.requirementId)}`;
  return { progress, summary, command: progress === 'DELIVERED' ? null : `countersign ${command}` };
}

function nextCommand({ status, versions }: RequirementState, ids: StandingIds): string | null {
  const id = shortId(ids.requirementId);
  if (status === 'CANCELLED') return null;
  if (status === 'WAITING_FOR_APPROVAL') return `requirement approve ${id} ${versions.length}`;
  if (status === 'APPROVED') return `requirement plan ${id}`;
  if (ids.questionId === null) return `requirement show ${id} --follow`;
  return `question answer ${shortId(ids.questionId)} ${status === 'BLOCKED' ? 'retry' : '"YOUR ANSWER"'}`;
}

/** What each event is called on the timeline. */
export const REQUIREMENT_HAPPENINGS: Record<RequirementEvent['type'], string> = {
  REPLIED: 'Read the reply.',
  FAILED: 'Stopped.',
  ANSWERED: 'Took the answer.',
  EDITED: 'Edited the draft.',
  CHANGE_REQUESTED: 'Asked for a change.',
  APPROVED: 'Approved it.',
  PLAN_REQUESTED: 'Asked for a plan.',
  RETRIED: 'Tried again.',
  PLAN_ACCEPTED: 'Accepted the plan as it was.',
  CANCELLED: 'Gave it up.',
};
