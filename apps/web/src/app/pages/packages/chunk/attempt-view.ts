import type { EvidenceRole } from '@countersign/api';
import { CircleAlert, CircleCheck, CircleX } from 'lucide';
import { capitalized } from '../../../ui/format';
import type { Status } from '../../../ui/status';
import { DEBT_KINDS } from '../../../widgets/debt/debt-view';
import type { ChunkHistoryEntryFragment, VerdictFragment } from './chunk.generated';

interface EntryView {
  id: string;
  role: string;
  lines: string[];
  status: Status | undefined;
  /** The Orchestrator's handoffs only connect what the roles said. */
  isQuiet: boolean;
  isFromAgent: boolean;
  createdAt: string;
}

export interface AttemptView {
  heading: string;
  entries: EntryView[];
}

const ROLES: Record<EvidenceRole, string> = {
  DEVELOPER: 'Developer',
  QA: 'QA',
  ORCHESTRATOR: 'Orchestrator',
  PROMPT_SYNTHESIZER: 'Prompt Synthesizer',
  OPERATOR: 'You',
};
const BLOCKS: Record<string, string | undefined> = {
  fixable: 'Blocked: fixable',
  requires_decision: 'Blocked: needs a decision',
  scope_change: 'Blocked: changes the scope',
};
const NO_VERDICT: Status = { label: 'No verdict', tone: 'warning', icon: CircleAlert };

/** The latest attempt comes first, and each reads from its beginning. */
export function toAttempts(evidence: readonly ChunkHistoryEntryFragment[]): AttemptView[] {
  const numbers = [...new Set(evidence.map(({ attempt }) => attempt))].reverse();
  return numbers.map((number) => ({
    heading: number === 0 ? 'Before the first attempt' : `Attempt ${number}`,
    entries: evidence.filter(({ attempt }) => attempt === number).map(toEntry),
  }));
}

export function verdictStatus({ verdict, classification }: VerdictFragment): Status {
  if (verdict === 'PASS') return { label: 'Passed', tone: 'success', icon: CircleCheck };
  return { label: BLOCKS[classification ?? ''] ?? 'Blocked', tone: 'danger', icon: CircleX };
}

function toEntry({ id, role, kind, text, verdict, createdAt }: ChunkHistoryEntryFragment): EntryView {
  const isFromAgent = role !== 'ORCHESTRATOR' && role !== 'OPERATOR' && kind !== 'NO_VERDICT';
  const entry = { id, createdAt, role: ROLES[role], isQuiet: kind === 'HANDOFF', isFromAgent };
  if (verdict) return { ...entry, lines: verdictLines(verdict), status: verdictStatus(verdict) };
  return {
    ...entry,
    lines: [kind === 'DECISION' || kind === 'ADVICE' ? capitalized(text) : text],
    status: kind === 'NO_VERDICT' ? NO_VERDICT : undefined,
  };
}

function verdictLines({ findings, matters, criteria, items }: VerdictFragment): string[] {
  return [
    ...findings,
    ...criteria
      .filter(({ met }) => !met)
      .map(({ criterion, evidence }) => `Not met: ${criterion}${evidence && ` (${evidence})`}`),
    ...matters.map((matter) => `For you to decide: ${matter}`),
    ...items.map(({ kind, text }) => `${DEBT_KINDS[kind]}: ${text}`),
  ];
}
