import type { ForgeCheckState } from '@countersign/api';
import { listOf } from '@countersign/core';
import { type Line, MARKS, oneLine, paint, section, words } from '../kit';
import type { Session } from './find';

const CHECK_MARKS: Record<ForgeCheckState, Line> = {
  PENDING: MARKS.waiting,
  PASSED: MARKS.good,
  FAILED: MARKS.bad,
};

export function pullRequestLines({ pullRequest }: Session): Line[] {
  if (!pullRequest) return [];
  const { number, state, url, checks, approvedBy, requiredApprovals, changesRequestedBy, unchecked } =
    pullRequest;
  const reviews: Line = [
    approvedBy.length >= requiredApprovals ? MARKS.good : MARKS.waiting,
    ` Approved by ${oneLine(listOf(approvedBy)) || 'no one'}`,
    paint('dim', requiredApprovals > 0 ? ` (${requiredApprovals} required)` : ''),
  ];
  return section(`Pull request #${number} (${words(state)})`, [
    url,
    ...checks.map((check): Line => [
      CHECK_MARKS[check.state],
      ` ${oneLine(check.name)}`,
      paint('dim', check.required ? ' (required)' : ''),
    ]),
    ...(approvedBy.length + requiredApprovals > 0 ? [reviews] : []),
    ...changesRequestedBy.map((name): Line => [MARKS.bad, ` ${oneLine(name)} requested changes`]),
    ...(unchecked === null
      ? []
      : [[MARKS.bad, paint('red', ` Unchecked code landed. ${oneLine(unchecked)}`)]]),
  ]);
}
