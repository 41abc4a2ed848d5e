import type { VerdictTone } from '@countersign/api';
import { CircleDashed, ShieldAlert, ShieldCheck, ShieldX } from 'lucide';
import { plural } from '../../ui/format';
import type { Status } from '../../ui/status';
import { VALIDATION_STATUS } from '../../ui/validation-status';
import type { EvidenceFragment, LastingEvidenceFragment } from './evidence.generated';

export interface FlagView {
  label: string;
  message: string;
  path: string | null;
  line: number | null;
  linkText: string | null;
  details?: string | null;
}

/** What a person weighs before they approve a landing. */
export interface EvidenceView {
  files: string;
  additions: number;
  deletions: number;
  checks: { name: string; status: Status }[];
  flags: FlagView[];
  /** What is in the workspace and will not land. */
  leftBehind: FlagView[];
  verdict: { status: Status; text: string };
}

const NOT_RUN: Status = { label: 'Not run', tone: 'neutral', icon: CircleDashed };

const VERDICTS: Record<VerdictTone, Status> = {
  GOOD: { label: 'Good', tone: 'success', icon: ShieldCheck },
  CAUTION: { label: 'Caution', tone: 'warning', icon: ShieldAlert },
  BAD: { label: 'Bad', tone: 'danger', icon: ShieldX },
  PENDING: { label: 'Pending', tone: 'neutral', icon: CircleDashed },
};

export function toEvidenceView({
  diff,
  gate,
  leftBehind,
  flags,
  evidenceVerdict,
}: EvidenceFragment): EvidenceView {
  return {
    verdict: { status: VERDICTS[evidenceVerdict.tone], text: evidenceVerdict.text },
    leftBehind: leftBehind.map(({ message }) => ({
      label: 'Left behind in the workspace',
      message,
      path: null,
      line: null,
      linkText: null,
    })),
    files: plural(diff.fileCount, 'file'),
    additions: diff.additions,
    deletions: diff.deletions,
    checks: (gate?.checks ?? []).map(({ name, validation }) => {
      const status = validation ? VALIDATION_STATUS[validation.status] : NOT_RUN;
      return { name, status: { ...status, label: `${name}: ${status.label.toLowerCase()}` } };
    }),
    flags: flags.map(({ label, message, path, line, details }) => ({
      details,
      label,
      message,
      path,
      line,
      linkText: path && flagLinkText(message, path, line),
    })),
  };
}

/** Also for a session that has ended, and so has no gate: it shows each check's last result on its tree. */
export function toLastingEvidenceView(session: LastingEvidenceFragment): EvidenceView {
  const latest = new Map(
    session.validations.flatMap(({ check, status, tree }) =>
      check !== null && tree === session.tree
        ? [[check, { name: check, validation: { status } }] as const]
        : [],
    ),
  );
  return toEvidenceView({ ...session, gate: session.gate ?? { checks: [...latest.values()] } });
}

function flagLinkText(message: string, path: string, line: number | null): string {
  if (message.includes(path)) return line ? `Show line ${line}` : 'Show the change';
  return line ? `${path}:${line}` : path;
}
