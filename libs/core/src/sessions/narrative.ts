import { listOf, plural } from '../text';
import type { SessionStatus, ValidationStatus } from './statuses';
import { statusInWords } from './transitions';

export interface SessionRecord {
  status: SessionStatus;
  targetBranch: string;
  landedCommit: string | null;
  branch: string | null;
  planSteps: readonly string[];
  files: readonly { path: string; additions: number; deletions: number }[];
  refusedBatches: number;
  /** The latest result of each check on the present tree. */
  results: readonly { check: string; status: ValidationStatus }[];
  /** What the tests notice of the changed lines, as a sentence. Empty when nothing is known. */
  lines: string;
  waived: readonly string[];
}

/** Tells what was planned, changed and validated, from the record alone. */
export function narrate(record: SessionRecord): string {
  return [
    planned(record),
    changed(record),
    refused(record),
    validated(record),
    record.lines,
    waived(record),
    outcome(record),
  ]
    .filter(Boolean)
    .join(' ');
}

function planned({ planSteps }: SessionRecord): string {
  if (planSteps.length === 0) return '';
  return `Planned ${plural(planSteps.length, 'step')}: ${listOf(planSteps.map((title) => `“${title}”`))}.`;
}

function changed({ files }: SessionRecord): string {
  if (files.length === 0) return 'Changed no files.';
  const additions = files.reduce((sum, file) => sum + file.additions, 0);
  const deletions = files.reduce((sum, file) => sum + file.deletions, 0);
  const paths = listOf(files.map((file) => file.path));
  return `Changed ${plural(files.length, 'file')} (+${additions} −${deletions}): ${paths}.`;
}

function refused({ refusedBatches }: SessionRecord): string {
  return refusedBatches === 0 ? '' : `Refused ${plural(refusedBatches, 'batch', 'batches')} of changes.`;
}

function validated({ results, files }: SessionRecord): string {
  if (results.length === 0) return files.length === 0 ? '' : 'No check has run on these changes.';
  const outcomes = results.map(({ check, status }) => `${check} ${statusInWords(status)}`);
  return `Checks on these changes: ${outcomes.join(', ')}.`;
}

function waived({ waived: codes }: SessionRecord): string {
  return codes.length === 0 ? '' : `A person waived: ${codes.map(statusInWords).join(', ')}.`;
}

function outcome({ status, targetBranch, landedCommit, branch }: SessionRecord): string {
  const landed = `Landed on ${targetBranch} as ${landedCommit?.slice(0, 8) ?? ''}`;
  const resting = branch === null ? '' : ` The work rests on the branch ${branch}.`;
  const sentences: Record<SessionStatus, string> = {
    OPEN: '',
    LANDING: `Landing on ${targetBranch}.`,
    LANDED: `${landed}.`,
    REVERTED: `${landed}, and undone later.`,
    COMPLETED: `Completed without landing.${resting}`,
    FAILED: `Ended as failed.${resting}`,
    CANCELLED: `Cancelled.${resting}`,
  };
  return sentences[status];
}
