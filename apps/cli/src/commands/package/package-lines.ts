import { CountersignError, SUMMARY_HEADINGS, titleOf } from '@countersign/core';
import { argument, type Line, type Outcome, paint, section, table, words } from '../../kit';
import type { HandoffDetailFragment, PackageRowFragment, SummaryDetailFragment } from './package.generated';

export const packageArgument = argument('package', "the work package's id, or a unique prefix of it");
export const chunkArgument = argument('chunk', "the chunk's key");

export function foundPackage<Found>(id: string, { workPackage }: { workPackage: Found | null }): Found {
  if (workPackage) return workPackage;
  throw new CountersignError(
    'NOT_FOUND',
    `There is no work package ${id}. List them with: countersign package list`,
  );
}

export function packageState({ status, delivery }: Pick<PackageRowFragment, 'status' | 'delivery'>): string {
  return words(delivery.state === 'UNDONE' || delivery.state === 'DROPPED' ? delivery.state : status);
}

export function chunkState({
  status,
  outcome,
}: Pick<PackageRowFragment['chunks'][number], 'status' | 'outcome'>): string {
  return words(outcome.kind === 'PENDING' || outcome.kind === 'DELIVERED' ? status : outcome.kind);
}

export function packageHeadline(workPackage: PackageRowFragment): Line {
  const { shortId, title } = workPackage;
  return [paint('cyan', shortId), ' ', paint('bold', titleOf(title)), ` (${packageState(workPackage)})`];
}

export function handoffLines({
  state,
  blockers,
  recommendedAction,
  command,
  needsApproval,
}: HandoffDetailFragment): Line[] {
  return [
    state,
    ...blockers.map((blocker): Line => [paint('yellow', 'Blocked: '), blocker]),
    [recommendedAction, paint('dim', needsApproval ? ' A person must approve.' : ' It needs no approval.')],
    ...(command === null ? [] : [['Next: ', paint('bold', command)]]),
  ];
}

export function summaryLines(summary: SummaryDetailFragment): Line[] {
  return Object.entries(SUMMARY_HEADINGS).flatMap(([key, heading]) => {
    const items = summary[key as keyof typeof SUMMARY_HEADINGS];
    return section(heading, items.length > 0 ? items : [paint('dim', 'Nothing.')]);
  });
}

/** What every command that changes a package prints. */
export function packageOutcome(workPackage: PackageRowFragment): Outcome {
  const rows = workPackage.chunks.map(({ key, attempts, session, definition, ...state }) => [
    key,
    chunkState(state),
    String(attempts),
    session?.shortId ?? '',
    titleOf(definition.goal),
  ]);
  return {
    value: workPackage,
    lines: [
      packageHeadline(workPackage),
      '',
      ...table(['chunk', 'state', 'attempts', 'session', 'goal'], rows),
      '',
      ...handoffLines(workPackage.handoff),
    ],
  };
}
