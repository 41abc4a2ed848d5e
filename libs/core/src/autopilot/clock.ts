import { shortId } from '../sessions';
import { isFinal, transition } from '../sessions/transitions';
import { PACKAGE_TRANSITIONS, type WorkPackageStatus } from './statuses';

interface Timed {
  status: WorkPackageStatus;
  activeMs: number;
  activeSince: Date | null;
  archivedAt: Date | null;
}

/** A package's clock runs only while it is ACTIVE. */
export function activeMsOf({ activeMs, activeSince }: Timed, now: Date): number {
  return activeMs + (activeSince ? now.getTime() - activeSince.getTime() : 0);
}

/** What changes along with a package's status. */
export function withPackageStatus(
  workPackage: Timed & { id: string },
  to: WorkPackageStatus,
  now: Date,
): Partial<Timed> {
  const { id, status: from } = workPackage;
  if (to === from) return {};
  const status = transition(PACKAGE_TRANSITIONS, `Work package ${shortId(id)}`, from, to);
  return {
    status,
    activeMs: activeMsOf(workPackage, now),
    activeSince: status === 'ACTIVE' ? now : null,
    archivedAt: isFinal(PACKAGE_TRANSITIONS, status) ? now : null,
  };
}
