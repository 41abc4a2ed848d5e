import { LIVE_PACKAGE_STATUSES, type WorkPackageStatus } from '../autopilot/statuses';
import type { Delivery } from '../sessions/delivery';
import { listOf, plural } from '../text';
import { deliveredCriteria, type CoveringChunk } from './impact';

export type RequirementProgress =
  'DRAFTED' | 'UNDER_WAY' | 'DELIVERED' | 'PARTLY_DELIVERED' | 'UNDONE' | 'GIVEN_UP';

/** A package that was drafted from a requirement, as it is now. */
export interface PlannedPackageFacts {
  workPackage: { id: string; status: WorkPackageStatus };
  delivery: Delivery;
  chunks: readonly CoveringChunk[];
}

/** Those of the criteria that its landed packages have on the branch now. */
export function criteriaInPlace(
  criteria: readonly string[],
  packages: readonly PlannedPackageFacts[],
): string[] {
  const delivered = packages
    .filter(({ workPackage }) => workPackage.status === 'COMPLETED')
    .flatMap(({ chunks }) => deliveredCriteria(chunks));
  return criteria.filter((criterion) => delivered.includes(criterion));
}

/** How far the work on a planned requirement has come. `packages` are oldest first. */
export function requirementProgress(
  criteria: readonly string[],
  packages: readonly PlannedPackageFacts[],
): { progress: RequirementProgress; summary: string } {
  const newest = packages.findLast(({ workPackage }) => workPackage.status !== 'CANCELLED');
  if (!newest) return { progress: 'GIVEN_UP', summary: 'Its work package was cancelled.' };
  const { workPackage, delivery } = newest;
  if (workPackage.status === 'DRAFT')
    return { progress: 'DRAFTED', summary: 'Its work package is drafted, and waits for approval.' };
  if (LIVE_PACKAGE_STATUSES.includes(workPackage.status))
    return { progress: 'UNDER_WAY', summary: 'Its work package is under way.' };

  const inPlace = criteriaInPlace(criteria, packages);
  const missing = criteria.filter((criterion) => !inPlace.includes(criterion));
  if (missing.length === 0)
    return { progress: 'DELIVERED', summary: `It is delivered on ${delivery.branch}.` };
  if (inPlace.length === 0 && (delivery.state === 'UNDONE' || delivery.state === 'DROPPED'))
    return {
      progress: 'UNDONE',
      summary: `Its work package landed, and is no longer on ${delivery.branch}.`,
    };
  const count = `${inPlace.length} of ${plural(criteria.length, 'criterion', 'criteria')}`;
  const summary = `${delivery.branch} has ${count}. Missing: ${listOf(missing.map((one) => `“${one}”`))}.`;
  return { progress: 'PARTLY_DELIVERED', summary };
}
