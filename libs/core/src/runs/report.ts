import type { WorkSummary } from '../autopilot';
import { titleOf } from '../sessions';
import { AWAITS_REVIEW, sessionOutcome, type Delivery } from '../sessions/delivery';
import type { SessionStatus, ValidationStatus } from '../sessions/statuses';
import { statusInWords } from '../sessions/transitions';
import { listOf, plural, truncate } from '../text';
import { describeAmounts, type Amounts } from './budget';
import { excerpt } from './check-feedback';
import type { PlanOutcome, RunEnding, RunStatus, StepStatus } from './statuses';

/** What the checks last found. */
export interface Checked {
  results: { name: string; status: ValidationStatus }[];
  changedFiles: string[];
}

export interface RunRecord {
  status: RunEnding;
  reason: string | null;
  plans: readonly {
    version: number;
    outcome: PlanOutcome;
    steps: readonly { key: string; status: StepStatus; error: string | null }[];
  }[];
  agentTurns: number;
  /** What the checks printed when an agent's last turn failed them. A plan keeps its own. */
  failure: string | null;
  reproduction: string | null;
  /** Null when the latest attempt did not get as far. */
  checked: Checked | null;
  spent: Amounts;
}

const FAILURE_QUOTED = 1500;

const OPENINGS: Record<RunEnding, string> = {
  COMPLETED: 'Completed.',
  PLANNED: 'Planned. Nothing was executed.',
  DRY_RUN: 'Dry run. Nothing was executed or written.',
  REJECTED: 'Rejected.',
  REFERRED: 'Referred to requirements review.',
  FAILED: 'Failed.',
  CANCELLED: 'Cancelled.',
};

/** Says only what is on record. No model has a word in it. */
export function closingReport({
  status,
  reason,
  plans,
  agentTurns,
  failure,
  reproduction,
  checked,
  spent,
}: RunRecord): string {
  const isCostUnknown = Boolean(spent.tokens) && spent.costUsd === null;
  const used = describeAmounts(spent);
  return [
    reason ? `${OPENINGS[status]} ${reason}` : OPENINGS[status],
    ...plans.flatMap(planLines),
    agentTurns > 0 && `The agent took ${plural(agentTurns, 'turn')}.`,
    reproduction && `The failure was reproduced with: ${reproduction}`,
    ...(checked ? checkedLines(checked) : []),
    failure && excerpt(failure, FAILURE_QUOTED),
    used && `Used ${used}.${isCostUnknown ? ' No cost was reported.' : ''}`,
    status === 'COMPLETED' && checked?.changedFiles.length && AWAITS_REVIEW,
  ]
    .filter((line) => typeof line === 'string' && line !== '')
    .join('\n');
}

/** The report that was written at the run's end, with what has become of its session since. */
export function presentReport(report: string, sessionStatus: SessionStatus, delivery: Delivery): string {
  const outcome = sessionOutcome(sessionStatus, delivery);
  if (report.endsWith(AWAITS_REVIEW)) return report.slice(0, -AWAITS_REVIEW.length) + outcome;
  return delivery.state === 'NOT_LANDED' ? report : `${report}\n${outcome}`;
}

function planLines({ version, outcome, steps }: RunRecord['plans'][number]): string[] {
  const begun = steps.filter(({ status }) => status !== 'PENDING');
  const counts = [...Map.groupBy(begun, ({ status }) => status)].map(
    ([status, { length }]) => `${length} ${statusInWords(status)}`,
  );
  return [
    `Plan ${version}, ${statusInWords(outcome)}: ${[plural(steps.length, 'step'), ...counts].join(', ')}.`,
    ...steps
      .filter(({ status }) => status === 'FAILED')
      .slice(0, 5)
      .map(({ key, error }) => `  ${key}: ${truncate((error ?? '').replaceAll('\n', ' '), 300)}`),
  ];
}

function checkedLines({ results, changedFiles }: Checked): string[] {
  return [
    changedFiles.length > 0 ? `Changed ${listOf(changedFiles)}.` : 'No file was changed.',
    results.length > 0
      ? `Checks: ${results.map(({ name, status }) => `${name} ${statusInWords(status)}`).join(', ')}.`
      : 'Nothing was checked: the project has no checks that apply. Add some with `countersign init`.',
  ];
}

interface SummarizedRun {
  status: RunStatus;
  observations: readonly string[];
  iteration: number;
  checked: Checked | null;
}

export function runSummary(
  { status, observations, iteration, checked }: SummarizedRun,
  summary: string | null,
): WorkSummary {
  const isDone = status === 'COMPLETED';
  return {
    details: [summary ?? `The run is ${statusInWords(status)}.`],
    good: isDone ? ['Its steps succeeded.'] : [],
    bad: status === 'FAILED' ? observations.slice(-1).map(titleOf) : [],
    ugly: iteration > 1 ? [`It has taken ${iteration} attempts.`] : [],
    validation: checked?.results.map((check) => `${check.name}: ${statusInWords(check.status)}`) ?? [],
    next: [summary?.endsWith(AWAITS_REVIEW) ? 'Review its session, and land it.' : 'See /next.'],
  };
}
