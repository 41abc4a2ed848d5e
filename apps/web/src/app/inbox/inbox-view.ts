import type { NextStep } from '@countersign/api';
import { toRunRow } from '../runs/run-row-view';
import { type SessionRowView, toSessionRow } from '../sessions/session-row-view';
import type { LinkRow } from '../ui/link-list';
import type { InboxQuery } from './inbox.generated';

export interface SessionGroup {
  heading: string;
  sessions: SessionRowView[];
}

const GROUPS: { heading: string; steps: NextStep[] }[] = [
  { heading: 'Blocked', steps: ['FIX', 'RESOLVE_CONFLICT', 'RUN_CHECKS', 'APPROVE', 'LAND'] },
  { heading: 'Running', steps: ['WAIT'] },
  { heading: 'Waiting for changes', steps: ['MAKE_CHANGES'] },
];

/** A session that has an open question, or that a run or a package drives, is already in the inbox as that. */
export function toSessionGroups({ questions, sessions, runs, workPackages }: InboxQuery): SessionGroup[] {
  const chunks = workPackages.nodes.flatMap((workPackage) => workPackage.chunks);
  const shown = new Set([...questions.nodes, ...runs.nodes, ...chunks].map(({ session }) => session?.id));
  return GROUPS.map(({ heading, steps }) => ({
    heading,
    sessions: sessions.nodes
      .filter(({ id, gate }) => !shown.has(id) && gate && steps.includes(gate.nextStep))
      .map(toSessionRow),
  })).filter((group) => group.sessions.length > 0);
}

/** Those that have asked nothing: the others are in the inbox as their questions. */
export function toBusyRuns({ questions, runs }: InboxQuery): LinkRow[] {
  const asked = new Set(questions.nodes.map(({ runId }) => runId));
  return runs.nodes.filter(({ id }) => !asked.has(id)).map(toRunRow);
}
