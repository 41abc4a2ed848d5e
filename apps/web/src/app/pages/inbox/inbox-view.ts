import type { NextStep } from '@countersign/api';
import { CircleX, LoaderCircle } from 'lucide';
import type { LinkRow } from '../../ui/link-list';
import type { Status } from '../../ui/status';
import { agentFailureOf } from '../../widgets/feedback/agent-failure';
import { toPackageRow } from '../../widgets/rows/package-row-view';
import { toRunRow } from '../../widgets/rows/run-row-view';
import { type SessionRowView, toSessionRow } from '../../widgets/rows/session-row-view';
import type { InboxQuery } from './inbox.generated';

export type InboxGroup = { heading: string } & (
  { path: '/sessions'; rows: SessionRowView[] } | { path: '/packages' | '/runs'; rows: LinkRow[] }
);

type OpenSession = InboxQuery['sessions']['nodes'][number];

const AGENT_AT_WORK: Status = { label: 'Agent at work', tone: 'accent', icon: LoaderCircle };
const AGENT_FAILED: Status = { label: 'Agent failed', tone: 'danger', icon: CircleX };

const WITH_FORGE = ['FORGE_UNAVAILABLE', 'WAITS_FOR_FORGE'] as const;

type Place = NextStep | (typeof WITH_FORGE)[number] | undefined;

function placeOf(session: OpenSession): Place {
  return (
    WITH_FORGE.find((code) => session.blockers.some((blocker) => blocker.code === code)) ?? stepOf(session)
  );
}

/** What is stuck, then what is moving, then what is idle. */
export function toGroups({ questions, sessions, runs, workPackages }: InboxQuery): InboxGroup[] {
  // A run that has asked is in the inbox as its question. So is a session, or else as the run or package that drives it.
  const asking = new Set(questions.nodes.map(({ runId }) => runId));
  const chunks = workPackages.nodes.flatMap((workPackage) => workPackage.chunks);
  const shown = new Set([...questions.nodes, ...runs.nodes, ...chunks].map(({ session }) => session?.id));
  const sessionsAt = (heading: string, places: Place[]): InboxGroup => ({
    heading,
    path: '/sessions',
    rows: sessions.nodes
      .filter((session) => !shown.has(session.id) && places.includes(placeOf(session)))
      .map(toInboxRow),
  });
  const groups: InboxGroup[] = [
    sessionsAt('Blocked', ['FIX', 'RESOLVE_CONFLICT', 'RUN_CHECKS', 'APPROVE', 'LAND', 'FORGE_UNAVAILABLE']),
    { heading: 'Packages under way', path: '/packages', rows: workPackages.nodes.map(toPackageRow) },
    {
      heading: 'Runs under way',
      path: '/runs',
      rows: runs.nodes.filter(({ id }) => !asking.has(id)).map(toRunRow),
    },
    sessionsAt('Running', ['WAIT']),
    sessionsAt('In pull requests', ['WAITS_FOR_FORGE']),
    sessionsAt('Waiting for changes', ['MAKE_CHANGES']),
  ];
  return groups.filter(({ rows }) => rows.length > 0);
}

/** What its agent is doing counts before what its gate says. */
function stepOf(session: OpenSession): NextStep | undefined {
  if (session.followUp.working) return 'WAIT';
  return agentFailureOf(session) ? 'FIX' : session.gate?.nextStep;
}

function toInboxRow(session: OpenSession): SessionRowView {
  const [row, failure] = [toSessionRow(session), agentFailureOf(session)];
  if (session.followUp.working) return { ...row, status: AGENT_AT_WORK };
  return failure ? { ...row, status: AGENT_FAILED, obstacle: failure.message } : row;
}
