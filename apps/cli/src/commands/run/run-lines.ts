import { describeAmounts, excerpt, formatDuration, stepLines } from '@countersign/core';
import { type Line, MARKS, oneLine, paint, section, words } from '../../kit';
import { questionLines } from '../../questions/question-lines';
import type { RunDetailFragment, RunSummaryFragment, StepDetailFragment } from './run.generated';

type Run = RunDetailFragment;
type Step = Pick<StepDetailFragment, 'key' | 'description' | 'status' | 'startedAt' | 'finishedAt'>;

const OUTPUT_SHOWN = 2000;
const STEP_MARKS: Partial<Record<Step['status'], Line>> = {
  SUCCEEDED: MARKS.good,
  FAILED: MARKS.bad,
  SKIPPED: MARKS.notable,
  CANCELLED: MARKS.notable,
};

export function headline({ shortId, title, status, session }: RunSummaryFragment): Line {
  const about = session ? `${words(status)}, session ${session.shortId}` : words(status);
  return ['Run ', paint('cyan', shortId), ' ', paint('bold', title), paint('dim', ` (${about})`)];
}

export function stepLine({ key, description, status, startedAt, finishedAt }: Step): Line {
  const took =
    startedAt && finishedAt ? ` after ${formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))}` : '';
  const name = description === key ? key : `${key}: ${oneLine(description)}`;
  return [STEP_MARKS[status] ?? MARKS.waiting, ` ${name}`, paint('dim', ` (${words(status)}${took})`)];
}

export function openQuestionLines({ questions }: Run): Line[] {
  return section(
    'Waiting for you',
    questions.filter(({ status }) => status === 'OPEN').flatMap(questionLines),
  );
}

export function runLines(run: Run): Line[] {
  const { inputTokens, outputTokens, ...usage } = run.usage;
  const used = describeAmounts({ ...usage, tokens: inputTokens + outputTokens }) || 'nothing';
  const budget = describeAmounts(run.budget);
  return [
    headline(run),
    `Mode ${words(run.mode)}, attempt ${run.iteration} of ${run.maxIterations}. Used ${used}.${budget && ` Budget: ${budget}.`}`,
    ...run.plans.flatMap(planLines),
    ...openQuestionLines(run),
    ...reportLines(run),
  ];
}

/** For someone who has followed the run, and so has seen its steps go by. */
export function endingLines(run: Run): Line[] {
  const plan = run.plans.at(-1);
  const isStored = run.status === 'PLANNED' || run.status === 'DRY_RUN';
  // Its first paragraph is the reason, which the report gives too.
  const evidence = run.status === 'FAILED' ? plan?.feedback?.split('\n').slice(2) : undefined;
  return [
    ...(plan && isStored ? planLines(plan) : []),
    ...section('What happened', evidence ?? []),
    ...reportLines(run),
  ];
}

function planLines({
  version,
  source,
  risk,
  outcome,
  summary,
  reproduction,
  feedback,
  steps,
}: Run['plans'][number]): Line[] {
  return section(`Plan ${version} (${words(source)}, ${words(risk)} risk, ${words(outcome)})`, [
    ...(summary ? [oneLine(summary)] : []),
    ...steps.flatMap((step) => [
      stepLine(step),
      ...stepLines(step).slice(1),
      ...indented(step.output || step.error).map((line) => paint('dim', line)),
    ]),
    ...(reproduction ? [`Reproduction: ${reproduction}`] : []),
    ...(feedback ? ['Feedback:', ...indented(feedback)] : []),
  ]);
}

function indented(text: string | null): string[] {
  return text
    ? excerpt(text, OUTPUT_SHOWN)
        .split('\n')
        .map((line) => `  | ${line}`)
    : [];
}

function reportLines(run: Run): Line[] {
  const next = nextCommand(run);
  return [
    ...section('Report', run.summary?.split('\n') ?? []),
    ...(next ? ['', ['Next: ', paint('cyan', next)]] : []),
  ];
}

function nextCommand({ shortId, status, session, plans }: Run): string | null {
  if (status === 'PLANNED' || status === 'DRY_RUN')
    return plans.length > 0 ? `countersign run execute ${shortId}` : null;
  if (status === 'COMPLETED' && session?.status === 'OPEN') return `countersign land ${session.shortId}`;
  return status === 'FAILED' && session ? `countersign session show ${session.shortId}` : null;
}
