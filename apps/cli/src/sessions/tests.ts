import type { ProofStatus, VerdictTone } from '@countersign/api';
import { listOf, placeOfLines } from '@countersign/core';
import { type Line, MARKS, oneLine, paint, words } from '../kit';
import type { Session } from './find';
import type { ReportSummaryFragment as Report } from './sessions.generated';

const PROOF_MARKS: Record<ProofStatus, Line> = {
  WAITING: MARKS.waiting,
  RUNNING: MARKS.waiting,
  PROVED: MARKS.good,
  FAILS_TO_LOAD: MARKS.notable,
  PASSES_WITHOUT_CHANGE: MARKS.notable,
  INCONCLUSIVE: MARKS.notable,
  MISSING: MARKS.bad,
};

const TONE_MARKS: Record<VerdictTone, Line> = {
  GOOD: MARKS.good,
  CAUTION: MARKS.notable,
  BAD: MARKS.bad,
  PENDING: MARKS.waiting,
};

/** The verdict, and then where a review should start. */
export function verdictLines({
  evidenceVerdict,
  lineEvidence,
}: Pick<Session, 'evidenceVerdict' | 'lineEvidence'>): Line[] {
  return [
    [TONE_MARKS[evidenceVerdict.tone], ` ${oneLine(evidenceVerdict.text)}`],
    ...unnoticedLines(lineEvidence),
  ];
}

export function unnoticedLines(
  lines: readonly Pick<Session['lineEvidence'][number], 'path' | 'startLine' | 'endLine' | 'status'>[],
): Line[] {
  const places = lines.filter(({ status }) => status === 'UNNOTICED').map(placeOfLines);
  return places.length > 0 ? [[MARKS.notable, ` No test notices ${oneLine(listOf(places, 10))}.`]] : [];
}

export function proofLines(proof: Session['proof']): Line[] {
  if (!proof) return [];
  const { status, summary, failingTests, testFiles } = proof;
  const named = listOf(failingTests.length > 0 ? failingTests : testFiles);
  return [[PROOF_MARKS[status], ` ${summary}`], ...(named ? [paint('dim', `  ${oneLine(named)}`)] : [])];
}

/** The counts, then the first tests that failed or differ from the base. */
export function reportLines(report: Report | null): Line[] {
  if (!report) return [];
  const { failed, passed, skipped, added, removed, newlySkipped } = report.counts;
  const results = counted({ failed, passed, skipped }) || 'none';
  const changes = counted({ added, removed, 'newly skipped': newlySkipped });
  return [
    paint('dim', `  Tests: ${results}.${changes && ` Since the base: ${changes}.`}`),
    ...(report.fault ? [['  ', MARKS.notable, ` ${oneLine(report.fault)}`]] : []),
    ...report.tests.filter(({ status, change }) => status === 'FAILED' || change !== null).map(testLine),
  ];
}

function testLine({
  name,
  status,
  file,
  line,
  change,
  failedToLoad,
  failsOnBase,
}: Report['tests'][number]): Line {
  const facts = [
    change !== null && words(change),
    failedToLoad && 'did not load',
    failsOnBase && 'fails on the base too',
    file !== null && oneLine(line === null ? file : `${file}:${line}`),
  ].filter((fact) => fact !== false);
  const marks = { PASSED: MARKS.good, FAILED: MARKS.bad, SKIPPED: MARKS.notable };
  return [
    '  ',
    change === 'REMOVED' ? MARKS.notable : marks[status],
    ` ${oneLine(name)}`,
    facts.length > 0 ? paint('dim', ` (${facts.join(', ')})`) : '',
  ];
}

function counted(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([word, count]) => (count > 0 ? [`${count} ${word}`] : []))
    .join(', ');
}
