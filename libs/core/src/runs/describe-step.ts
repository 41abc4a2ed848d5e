import { stringify } from 'yaml';
import { listOf } from '../text';
import type { StepStatus } from './statuses';
import type { PlannedStep } from './step-profile';

type ShownStep = Omit<PlannedStep, 'input' | 'timeoutMs' | 'risk'> & { input: unknown; risk: string };

/** A step as an approver sees it. Nothing of its input is left out, since the approval covers all of it. */
export function stepLines(step: ShownStep): string[] {
  const facts = [
    step.tool ?? `skill ${step.skill ?? ''}`,
    step.dependsOn.length > 0 && `after ${listOf(step.dependsOn)}`,
    step.writes === null ? 'runs alone' : `writes ${listOf(step.writes) || 'nothing'}`,
  ];
  const body = [
    facts.filter(Boolean).join('; '),
    `Risk: ${step.risk.toLowerCase()}. ${step.riskReason}`,
    ...stringify(step.input, { lineWidth: 0 })
      .trimEnd()
      .split('\n')
      .filter((line) => line !== '{}'),
  ];
  return [`${step.key}: ${step.description.replace(/\s+/g, ' ')}`, ...body.map((line) => `  ${line}`)];
}

const VERBS: Record<StepStatus, string> = {
  PENDING: 'Planned',
  RUNNING: 'Started',
  WAITING: 'Waiting in',
  SUCCEEDED: 'Finished',
  FAILED: 'Failed in',
  SKIPPED: 'Skipped',
  CANCELLED: 'Cancelled',
};

/** For the timeline, when steps move together. */
export function stepsSummary(steps: readonly { key: string }[], to: StepStatus): string {
  return `${VERBS[to]} ${steps.length > 1 ? 'steps' : 'step'} ${listOf(steps.map(({ key }) => key))}.`;
}
