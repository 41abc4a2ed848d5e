import type { PlanSource } from '@countersign/api';
import { formatDuration } from '../../ui/format';
import type { Status } from '../../ui/status';
import type { GraphNode } from '../graph/graph-model';
import { type ToolInputView, toToolInputView } from '../tool-input/tool-input-view';
import { PLAN_OUTCOME, RISK, STEP_STATUS } from './plan-status';
import type { PlanDetailsFragment, PlanStepDetailsFragment } from './plan.generated';

export interface StepView {
  id: string;
  key: string;
  description: string;
  /** The tool or skill, what it may change, what it waits for, and why a high risk is high. */
  facts: string;
  dependsOn: string[];
  input: ToolInputView;
  risk: Status;
  riskReason: string;
  status: Status;
  isRunning: boolean;
  /** It is at work, has failed, or has yet to be approved. */
  startsOpen: boolean;
  output: string | null;
  error: string | null;
  startedAt: string | null;
  finishedAt: string | null;
}

export interface PlanView {
  version: number;
  origin: string;
  summary: string | null;
  outcome: Status;
  isProposed: boolean;
  risk: Status;
  failure: string | null;
  /** What the person who rejected it said. */
  rejection: string | null;
  reproduction: ToolInputView | undefined;
  steps: StepView[];
}

/** More than this would bury the list. */
const MOST_OPEN_STEPS = 12;

const ORIGINS: Record<PlanSource, string> = {
  PLANNER: 'From the planner',
  USER: 'Given at the start',
  EDITED: 'Edited by a person',
};

const TOOL_ACTIONS = new Map([
  ['read_file', 'Reads a file'],
  ['list_files', 'Lists files'],
  ['search', 'Searches the project'],
  ['apply_changes', 'Changes files'],
  ['shell', 'Runs a command'],
  ['run_checks', 'Runs the checks'],
  ['ask_operator', 'Asks you'],
  ['delegate', 'Hands a goal to an agent'],
]);

/** `isBeingAsked`: a question on the same page already shows the steps' input. */
export function toPlanView(plan: PlanDetailsFragment, isBeingAsked = false): PlanView {
  const { version, summary, outcome, feedback, reproduction, steps } = plan;
  const isProposed = outcome === 'PROPOSED';
  return {
    version,
    summary,
    isProposed,
    origin: ORIGINS[plan.source],
    outcome: PLAN_OUTCOME[outcome],
    risk: RISK[plan.risk],
    failure: outcome === 'FAILED' ? feedback : null,
    rejection: outcome === 'REJECTED' ? feedback : null,
    reproduction: reproduction ? toToolInputView({ command: reproduction }) : undefined,
    steps: steps.map((step) =>
      toStepView(step, isProposed && !isBeingAsked && steps.length <= MOST_OPEN_STEPS),
    ),
  };
}

export function toGraphNode(step: StepView, now: number): GraphNode {
  const { key, description, status, dependsOn } = step;
  return { id: key, label: description, status, dependsOn, detail: timingOf(step, now) };
}

export function timingOf({ startedAt, finishedAt, isRunning }: StepView, now: number): string | undefined {
  if (!startedAt) return undefined;
  if (finishedAt) return formatDuration(Date.parse(finishedAt) - Date.parse(startedAt));
  const seconds = Math.floor((now - Date.parse(startedAt)) / 1000);
  return isRunning && seconds > 0 ? formatDuration(seconds * 1000) : undefined;
}

export function toStepView(step: PlanStepDetailsFragment, isToBeRead = false): StepView {
  const { id, key, description, dependsOn, riskReason, status, output, error, startedAt, finishedAt } = step;
  return {
    id,
    key,
    description,
    dependsOn,
    riskReason,
    output,
    error,
    startedAt,
    finishedAt,
    facts: factsOf(step),
    input: toToolInputView(step.input),
    risk: RISK[step.risk],
    status: STEP_STATUS[status],
    isRunning: status === 'RUNNING',
    startsOpen: isToBeRead || ['RUNNING', 'WAITING', 'FAILED'].includes(status),
  };
}

function factsOf({ tool, skill, dependsOn, writes, risk, riskReason }: PlanStepDetailsFragment): string {
  const action = tool ? (TOOL_ACTIONS.get(tool) ?? `Calls ${tool}`) : `Follows the skill ${skill ?? ''}`;
  const reach = writes?.length
    ? `may change ${writes.join(', ')}`
    : writes
      ? 'changes no file'
      : 'may change any file';
  return [
    action,
    tool === 'shell' && reach,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
    risk === 'HIGH' && riskReason,
  ]
    .filter(Boolean)
    .join(' · ');
}
