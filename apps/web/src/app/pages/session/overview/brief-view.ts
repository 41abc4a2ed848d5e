import { plural } from '../../../ui/format';
import {
  type EvidenceView,
  type FlagView,
  toLastingEvidenceView,
} from '../../../widgets/evidence/evidence-view';
import type { TriedLinesView } from '../../../widgets/evidence/line-evidence-view';
import type { SessionBriefFragment } from './overview.generated';

/** What was asked, what changed, what was proved, and what needs a person's eye. */
export interface BriefView {
  id: string;
  prompt: string;
  description: string | null;
  evidence: EvidenceView;
  /** Those with the most changed lines. */
  files: { path: string; additions: number; deletions: number }[];
  furtherFiles: string | undefined;
  proof: { summary: string; testFiles: readonly string[] } | null;
  concerns: FlagView[];
}

const LISTED_FILES = 5;

export function toBriefView(session: SessionBriefFragment): BriefView {
  const { id, prompt, description, diff, proof, conflicts, blockers } = session;
  const evidence = toLastingEvidenceView(session);
  const further = diff.files.length - LISTED_FILES;
  return {
    id,
    prompt,
    description,
    evidence,
    files: diff.files
      .toSorted((a, b) => b.additions + b.deletions - a.additions - a.deletions)
      .slice(0, LISTED_FILES),
    furtherFiles: further > 0 ? plural(further, 'more file') : undefined,
    proof: proof && { summary: proof.summary, testFiles: proof.testFiles.slice(0, LISTED_FILES) },
    concerns: [
      ...conflicts.map(({ path }) => ({
        label: 'Conflict',
        message: `${path} has a conflict.`,
        path: null,
        line: null,
        linkText: 'Resolve it',
      })),
      ...blockers.filter(({ code }) => code === 'SECRET').map(toSecretView),
      ...evidence.flags,
      ...evidence.leftBehind,
    ],
  };
}

export function toUnnoticedView({ path, startLine: line, place }: TriedLinesView): FlagView {
  const message = `No test notices ${place.toLowerCase()} of ${path}.`;
  return { label: 'Code that no test notices', message, path, line, linkText: 'Show it' };
}

function toSecretView({ label, message }: SessionBriefFragment['blockers'][number]): FlagView {
  const [, line, path = null] = /^Line (\d+) of (.+) looks like/.exec(message) ?? [];
  return { label, message, path, line: Number(line) || null, linkText: 'Show it' };
}
