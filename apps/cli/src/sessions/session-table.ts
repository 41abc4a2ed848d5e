import type { NextStep } from '@countersign/api';
import { type Line, localTime, paint, table, words } from '../kit';
import type { SessionRowFragment } from './sessions.generated';

const NEXT_STEPS: Record<NextStep, string> = {
  MAKE_CHANGES: 'no changes yet',
  RUN_CHECKS: 'needs checks',
  WAIT: 'checking',
  FIX: 'needs a fix',
  RESOLVE_CONFLICT: 'has a conflict',
  APPROVE: 'needs approval',
  LAND: 'ready to land',
};

export function stateOf({ status, gate, damage, deletedAt, pullRequest }: SessionRowFragment): string {
  if (damage) return 'damaged';
  if (deletedAt) return `${words(status)}, then deleted`;
  if (status === 'LANDING' && pullRequest) return `in pull request #${pullRequest.number}`;
  return status === 'OPEN' && gate ? NEXT_STEPS[gate.nextStep] : words(status);
}

export function sessionTable(sessions: SessionRowFragment[]): Line[] {
  return table(
    ['session', 'state', 'project', 'started', 'title'],
    sessions.map((session) => [
      paint('cyan', session.shortId),
      stateOf(session),
      session.project.name,
      localTime(session.createdAt),
      session.title,
    ]),
  );
}
