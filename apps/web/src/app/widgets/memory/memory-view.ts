import type { MemoryScope, MemorySource } from '@countersign/api';
import { Bot, Eye, FileInput, UserCheck } from 'lucide';
import type { Status } from '../../ui/status';
import type { MemoryRowFragment } from './memory.generated';

export const SCOPE_LABELS: Record<MemoryScope, string> = {
  USER: 'User',
  REPOSITORY: 'Repository',
  PROJECT: 'Project',
  DOMAIN: 'Domain',
  SKILL: 'Skill',
  EXECUTION: 'Execution',
};

export const SCOPES = Object.keys(SCOPE_LABELS) as MemoryScope[];
export const UNCONFIRMED_SOURCES: MemorySource[] = ['OBSERVED', 'INFERRED'];

const SOURCES: Record<MemorySource, Status> = {
  EXPLICIT: { label: 'Explicit', tone: 'neutral', icon: UserCheck },
  IMPORTED: { label: 'Imported', tone: 'neutral', icon: FileInput },
  OBSERVED: { label: 'Observed', tone: 'warning', icon: Eye },
  INFERRED: { label: 'Proposed by an agent', tone: 'warning', icon: Bot },
};

/** What the dialog edits. An empty text stands for none. */
export interface MemoryForm {
  text: string;
  scope: MemoryScope;
  projectId: string;
  domain: string;
  confidence: number | null;
  /** As a `datetime-local` input holds it. */
  expiry: string;
  conflictGroup: string;
  sourcePriority: number | null;
}

export interface MemoryView {
  id: string;
  version: string;
  text: string;
  source: Status;
  unconfirmed: boolean;
  facts: string[];
  createdAt: string;
  supersededBy: string | null;
  /** In a session that knew other words for it. */
  correctedAt?: string | null;
  related: { id: string; text: string }[];
  form: MemoryForm;
}

type MemoryData = MemoryRowFragment & { supersededBy: { text: string } | null };

export function toMemoryView(memory: MemoryData, projectName?: string): MemoryView {
  const { id, text, scope, confidence, domain, validUntil, conflictGroup, sourcePriority } = memory;
  const expiry = validUntil === null ? null : new Date(validUntil);
  const facts = [
    scope === 'USER' ? 'Every project' : [SCOPE_LABELS[scope], projectName].filter(Boolean).join(': '),
    `${Math.round(confidence * 100)}% sure`,
    domain && `About ${domain}`,
    conflictGroup && `Conflict group ${conflictGroup}`,
    sourcePriority !== 0 && `Priority ${sourcePriority}`,
    expiry && `Expires ${expiry.toLocaleDateString(undefined, { dateStyle: 'medium' })}`,
  ];
  return {
    id,
    version: memory.version,
    text,
    source: SOURCES[memory.source],
    unconfirmed: UNCONFIRMED_SOURCES.includes(memory.source),
    facts: facts.filter((fact) => typeof fact === 'string'),
    createdAt: memory.createdAt,
    supersededBy: memory.supersededBy?.text ?? null,
    related: memory.related,
    form: toMemoryForm(memory),
  };
}

export function toMemoryForm(memory: MemoryRowFragment): MemoryForm {
  const { text, scope, projectId, domain, confidence, validUntil, conflictGroup, sourcePriority } = memory;
  return {
    text,
    scope,
    projectId: projectId ?? '',
    domain: domain ?? '',
    confidence,
    expiry: validUntil === null ? '' : toLocalInput(new Date(validUntil)),
    conflictGroup: conflictGroup ?? '',
    sourcePriority,
  };
}

function toLocalInput(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
