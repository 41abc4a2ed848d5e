import type { Status } from '../../ui/status';
import type { SessionRowFragment } from './session-row.generated';
import { PROGRESS, SESSION_STATUS, WITH_FORGE } from './session-status';

export interface SessionRowView {
  id: string;
  shortId: string;
  title: string;
  project: string;
  status: Status;
  /** What stands in the way, when that is more than the status says. */
  obstacle: string | undefined;
  updatedAt: string;
}

export function toSessionRow(session: SessionRowFragment): SessionRowView {
  const { id, shortId, title, updatedAt, status, gate } = session;
  const wait = session.blockers.find(({ code }) => code === 'WAITS_FOR_FORGE');
  return {
    id,
    shortId,
    title,
    updatedAt,
    project: session.project.name,
    status: status === 'OPEN' && gate ? PROGRESS[gate.nextStep] : wait ? WITH_FORGE : SESSION_STATUS[status],
    obstacle: gate
      ? (session.blockers.find(({ nature }) => nature !== 'ROUTINE') ?? wait)?.message
      : session.damage
        ? 'It is damaged.'
        : undefined,
  };
}
