import { statusInWords } from '../../sessions/transitions';
import { listOf, plural } from '../../text';
import { kindsOfParts } from '../outcomes';
import type { DebtKind } from '../statuses';
import { handoffOf } from './handoff';
import { isDelivered, type CheckOutcome, type ChunkProjection, type PackageProjection } from './projection';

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
  const { definition, attempts, commit, notes, hold } = chunk;
  if (!isDelivered(chunk) && chunk.outcome.kind !== 'PENDING') return summaryOfAbsent(chunk);
  const { verdict } = chunk;
  const own = debt.filter(({ foundIn }) => foundIn === definition.key);
  const items = (kind: DebtKind): string[] => [
    ...(verdict?.items ?? [])
      .filter((item) => item.kind === kind && !own.some(({ text }) => text === item.text))
      .map(({ text }) => text),
    ...debtLines(own, kind),
  ];
  return {
    details: [
      `${definition.goal} (${chunkInWords(chunk)}, ${plural(attempts, 'attempt')})`,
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

/** Nothing is said for work that is not on the branch, whatever QA once said of it. */
function summaryOfAbsent(chunk: ChunkProjection): WorkSummary {
  const details = [`${chunk.definition.goal} (${chunkInWords(chunk)})`];
  return { details, good: [], bad: [], ugly: [], validation: [], next: [nextForChunk(chunk)] };
}

export function chunkInWords({ status, outcome }: ChunkProjection): string {
  return statusInWords(outcome.kind === 'PENDING' || outcome.kind === 'DELIVERED' ? status : outcome.kind);
}

export function splitLine({ definition, outcome }: ChunkProjection, { chunks }: PackageProjection): string {
  const outcomes = new Map(chunks.map((chunk) => [chunk.definition.key, chunk.outcome]));
  const kinds = kindsOfParts(outcomes, definition.key);
  const delivered = kinds.filter((kind) => kind === 'DELIVERED').length;
  const result =
    delivered === kinds.length ? 'and delivered' : `with ${delivered} of ${kinds.length} parts delivered`;
  return `${definition.goal} (split into ${listOf(outcome.parts, 20)}, ${result})`;
}

/** Only what is on the branch counts as good, as ugly or as validated. */
export function packageSummary(projection: PackageProjection): WorkSummary {
  const { chunks, review, debt } = projection;
  const { state, recommendedAction, command } = handoffOf(projection);
  const delivered = chunks.filter(isDelivered);
  const pending = chunks.filter(({ outcome }) => outcome.kind === 'PENDING');
  const gathered = (heading: keyof WorkSummary, some = delivered): string[] =>
    some.flatMap((chunk) =>
      chunkSummary(chunk, projection)[heading].map((line) => `${chunk.definition.key}: ${line}`),
    );
  const debtBeyond = (some: ChunkProjection[]): PackageProjection['debt'] =>
    debt.filter(({ foundIn }) => !some.some(({ definition }) => definition.key === foundIn));
  const absent = chunks
    .filter((chunk) => !delivered.includes(chunk) && !pending.includes(chunk))
    .map((chunk) => {
      const { definition, outcome } = chunk;
      const what = outcome.kind === 'SPLIT' ? splitLine(chunk, projection) : chunkInWords(chunk);
      return `${definition.key}: ${what}`;
    });

  return {
    details: [state, ...absent],
    good: gathered('good'),
    bad: [
      ...gathered('bad', [...delivered, ...pending]),
      ...debtLines(debtBeyond([...delivered, ...pending]), 'BAD'),
    ],
    ugly: [...gathered('ugly'), ...debtLines(debtBeyond(delivered), 'UGLY')],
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

export function diffSummary({ files }: ChunkProjection): string {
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

export function validationLine({ checks, verdict }: ChunkProjection): string {
  if (verdict === null) return `${checksLine(checks)} QA has no verdict on these changes.`;
  const met = verdict.criteria.filter((criterion) => criterion.met).length;
  return `${checksLine(checks)} QA: ${verdict.verdict}, ${met} of ${plural(verdict.criteria.length, 'criterion', 'criteria')} met.`;
}

function checksLine(checks: readonly CheckOutcome[]): string {
  return `${checks.map(({ name, status }) => `${name} ${statusInWords(status)}`).join(', ') || 'No check ran'}.`;
}

function nextForChunk({ status, outcome }: ChunkProjection): string {
  const whilePending: Partial<Record<ChunkProjection['status'], string>> = {
    BACKLOG: 'It waits for its turn.',
    DEVELOPING: 'The checks, then QA.',
    IN_QA: 'It lands on the package’s branch once QA has passed it.',
    BLOCKED: 'Answer its question.',
  };
  if (outcome.kind === 'SET_ASIDE') return 'Nothing, unless you resume the package.';
  return whilePending[status] ?? `Nothing. ${outcome.summary}`;
}
