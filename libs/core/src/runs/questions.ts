import type { QuestionTopic } from '../questions/topics';
import { titleOf } from '../sessions';
import { plural } from '../text';
import { describeAmounts, type Amounts } from './budget';
import { excerpt } from './check-feedback';
import { stepLines } from './describe-step';
import type { PlanOutcome } from './statuses';
import { commandRisk, type PlannedStep, type RiskLevel } from './step-profile';

export interface RunQuestion {
  topic: QuestionTopic;
  subject: string;
  text: string;
  details: string;
  options: string[];
  freeText?: boolean;
}

interface Asker {
  id: string;
  goal: string;
  allowance: Amounts;
}

interface ProposedPlan {
  id: string;
  version: number;
  risk: RiskLevel;
  summary: string | null;
  reproduction: string | null;
}

interface EarlierPlan {
  version: number;
  outcome: PlanOutcome;
  feedback: string | null;
}

const FEEDBACK_QUOTED = 3000;
const APPROVAL = ['approve', 'reject'];

export function planQuestion(
  { goal }: Asker,
  plan: ProposedPlan,
  steps: readonly PlannedStep[],
  earlier: readonly EarlierPlan[],
): RunQuestion {
  const { id, version, risk, summary, reproduction } = plan;
  const details = [
    ...whyAgain(earlier),
    `${plural(steps.length, 'step')}, ${risk.toLowerCase()} risk. ${summary ?? ''}`.trim(),
    ...steps.flatMap(stepLines),
    ...(reproduction
      ? [`Then this must fail: ${reproduction}`, `  ${commandRisk(reproduction).riskReason}`]
      : []),
    'To have it planned again, reject it with a comment.',
  ];
  const text = `Execute plan ${version} for “${titleOf(goal)}”?`;
  return { topic: 'plan', subject: id, text, details: details.join('\n'), options: APPROVAL };
}

/** A later plan can be judged only against what went wrong with the one before. `earlier` are oldest first. */
export function planThatWentWrong<Plan extends EarlierPlan>(earlier: readonly Plan[]): Plan | null {
  const last = earlier.findLast(({ outcome }) => outcome !== 'SUPERSEDED');
  return last?.outcome === 'FAILED' || last?.outcome === 'REJECTED' ? last : null;
}

function whyAgain(earlier: readonly EarlierPlan[]): string[] {
  const last = planThatWentWrong(earlier);
  if (!last) return [];
  const what = last.outcome === 'FAILED' ? 'failed, and its changes were undone' : 'was rejected';
  return [`Plan ${last.version} ${what}.`, excerpt(last.feedback ?? '', FEEDBACK_QUOTED), ''];
}

export function stepQuestion(step: PlannedStep & { id: string }): RunQuestion {
  const text = `Execute the step “${titleOf(step.description)}”?`;
  return { topic: 'step', subject: step.id, text, details: stepLines(step).join('\n'), options: APPROVAL };
}

export function goalQuestion({ id, goal }: Asker, text: string): RunQuestion {
  const details = `The planner needs this for “${titleOf(goal)}”.`;
  return { topic: 'goal', subject: id, text, details, options: [], freeText: true };
}

export function referralQuestion({ id, goal }: Asker, reason: string): RunQuestion {
  const text = `Refer “${titleOf(goal)}” to requirements review, or continue with this run?`;
  return { topic: 'referral', subject: id, text, details: reason, options: ['refer', 'continue'] };
}

export function budgetQuestion({ id, goal, allowance }: Asker, exhausted: string): RunQuestion {
  return {
    topic: 'run-budget',
    subject: id,
    text: `The run “${titleOf(goal)}” has used ${exhausted}. Continue?`,
    details: `To continue grants what was used up once more. The budget was ${describeAmounts(allowance)}.`,
    options: ['continue', 'stop'],
  };
}
