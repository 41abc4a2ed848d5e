import { statusInWords } from '../../sessions/transitions';
import { listOf, plural } from '../../text';
import type { DebtKind } from '../statuses';
import { handoffOf } from './handoff';
import type { CheckOutcome, ChunkProjection, PackageProjection } from './projection';

export const SUMMARY_HEADINGS = {
  details: 'Details',
  good: 'Good',
  bad: 'Bad',
  ugly: 'Ugly',
  validation: 'Validation',
  next: 'Next',
};

export type WorkSummary = Record<keyof typeof SUMMARY_HEADINGS, string[]>;

export function chunkSummary(chunk: ChunkProjection, { debt }: Pick<PackageProjection, 'debt'>): WorkSummary {
  const { definition, status, attempts, commit, notes, verdict, hold } = chunk;
  const own = debt.filter(({ foundIn }) => foundIn === definition.key);
  const items = (kind: DebtKind): string[] => [
    ...(verdict?.items ?? [])
      .filter((item) => item.kind === kind && !own.some(({ text }) => text === item.text))
      .map(({ text }) => text),
    ...debtLines(own, kind),
  ];
  return {
    details: [
      `${definition.goal} (${statusInWords(status)}, ${plural(attempts, 'attempt')})`,
      ...(chunk.files.length > 0 ? [diffSummary(chunk)] : []),
      ...(commit === null ? [] : [`Commit ${commit.slice(0, 8)}.`]),
      ...(notes === null ? [] : [`Notes: ${notes}`]),
    ],
    good: [
      ...(verdict?.criteria ?? []).filter(({ met }) => met).map(({ criterion }) => criterion),
      ...(verdict?.good ?? []),
    ],
    bad: [
      ...(hold ? [hold.summary] : []),
      ...(verdict?.verdict === 'BLOCKED' ? verdict.findings : []),
      ...items('BAD'),
    ],
    ugly: [...items('UGLY'), ...chunk.waived.map((code) => `A person accepted: ${statusInWords(code)}.`)],
    validation: [validationLine(chunk)],
    next: [nextForChunk(chunk)],
  };
}

export function packageSummary(projection: PackageProjection): WorkSummary {
  const { chunks, review, debt } = projection;
  const { state, recommendedAction, command } = handoffOf(projection);
  const started = chunks.filter(({ attempts }) => attempts > 0);
  const summaries = started.map((chunk) => ({
    key: chunk.definition.key,
    summary: chunkSummary(chunk, projection),
  }));
  const gathered = (heading: keyof WorkSummary): string[] =>
    summaries.flatMap(({ key, summary }) => summary[heading].map((line) => `${key}: ${line}`));
  const otherDebt = debt.filter(({ foundIn }) => !summaries.some(({ key }) => key === foundIn));
  return {
    details: [state],
    good: gathered('good'),
    bad: [...gathered('bad'), ...debtLines(otherDebt, 'BAD')],
    ugly: [...gathered('ugly'), ...debtLines(otherDebt, 'UGLY')],
    validation: [
      ...gathered('validation'),
      ...(review ? [`The whole branch: ${checksLine(review.checks)}`] : []),
    ],
    next: [command === null ? recommendedAction : `${recommendedAction} \`${command}\``],
  };
}

/** Always all six headings, in order. */
export function renderSummary(summary: WorkSummary): string {
  const keys = Object.keys(SUMMARY_HEADINGS) as (keyof WorkSummary)[];
  return keys.map((key) => renderSection(SUMMARY_HEADINGS[key], summary[key])).join('\n\n');
}

export function renderSection(heading: string, lines: readonly string[]): string {
  const items = lines.map((line) => `- ${line.replace(/\r?\n/g, '\n  ')}`);
  return `## ${heading}\n\n${items.join('\n') || 'None.'}`;
}

function diffSummary({ files }: ChunkProjection): string {
  const total = (lines: 'additions' | 'deletions'): number =>
    files.reduce((sum, file) => sum + file[lines], 0);
  const paths = listOf(files.map(({ path }) => path));
  return `${plural(files.length, 'file')} changed, +${total('additions')} −${total('deletions')}: ${paths}.`;
}

function debtLines(debt: PackageProjection['debt'], kind: DebtKind): string[] {
  return debt
    .filter((item) => item.kind === kind)
    .map(
      ({ text, blocking, status }) =>
        `${text} (${blocking ? 'blocking ' : ''}debt, ${statusInWords(status)})`,
    );
}

function validationLine({ checks, verdict }: ChunkProjection): string {
  if (verdict === null) return `${checksLine(checks)} QA has no verdict on these changes.`;
  const met = verdict.criteria.filter((criterion) => criterion.met).length;
  return `${checksLine(checks)} QA: ${verdict.verdict}, ${met} of ${plural(verdict.criteria.length, 'criterion', 'criteria')} met.`;
}

function checksLine(checks: readonly CheckOutcome[]): string {
  return `${checks.map(({ name, status }) => `${name} ${statusInWords(status)}`).join(', ') || 'No check ran'}.`;
}

function nextForChunk({ status }: ChunkProjection): string {
  const next = {
    BACKLOG: 'It waits for its turn.',
    DEVELOPING: 'The checks, then QA.',
    IN_QA: 'It lands on the package’s branch once QA has passed it.',
    BLOCKED: 'Answer its question.',
    DONE: 'Nothing: it is on the package’s branch.',
    CANCELLED: 'Nothing: it was left out.',
  };
  return next[status];
}
