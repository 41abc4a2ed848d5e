import type { ChunkOrigin, ChunkStatus } from '@countersign/api';
import type { Status } from '../../../ui/status';
import type { GraphNode } from '../../../widgets/graph/graph-model';
import { chunkStatus } from '../../../widgets/rows/package-status';
import type { ChunkCardFragment } from './package.generated';

interface ChunkCardView {
  key: string;
  goal: string;
  status: Status;
  facts: string;
  hold: string | undefined;
  /** Why its work is not on the branch, and will not get there. */
  absence: string | undefined;
}

export interface BoardColumn {
  heading: string;
  cards: ChunkCardView[];
}

const COLUMNS: { heading: string; statuses: ChunkStatus[] }[] = [
  { heading: 'Backlog', statuses: ['BACKLOG'] },
  { heading: 'At work', statuses: ['DEVELOPING', 'IN_QA'] },
  { heading: 'Blocked', statuses: ['BLOCKED'] },
  { heading: 'Closed', statuses: ['DONE', 'CANCELLED'] },
];

export const ORIGINS: Record<ChunkOrigin, string | undefined> = {
  PLANNED: undefined,
  REQUEST: 'From a request',
  DEBT: 'From a debt',
  EMERGENCY: 'Emergency',
};

export function toColumns(chunks: readonly ChunkCardFragment[]): BoardColumn[] {
  return COLUMNS.map(({ heading, statuses }) => ({
    heading,
    cards: chunks.filter(({ status }) => statuses.includes(status)).map(toCard),
  }));
}

export function toGraphNodes(chunks: readonly ChunkCardFragment[]): GraphNode[] {
  return chunks.map(({ key, status, outcome, definition }) => ({
    id: key,
    label: key,
    status: chunkStatus(status, outcome.kind),
    detail: definition.milestone ?? undefined,
    dependsOn: definition.dependsOn,
  }));
}

function toCard({
  key,
  status,
  outcome,
  origin,
  attempts,
  hold,
  definition,
}: ChunkCardFragment): ChunkCardView {
  return {
    key,
    goal: definition.goal,
    status: chunkStatus(status, outcome.kind),
    facts: [key, definition.milestone, ORIGINS[origin], attempts > 1 && `Attempt ${attempts}`]
      .filter(Boolean)
      .join(' · '),
    hold: hold?.summary,
    absence: outcome.kind === 'PENDING' || outcome.kind === 'DELIVERED' ? undefined : outcome.summary,
  };
}
