import type { TestChange, TestStatus } from '@countersign/api';
import { CircleCheck, CircleMinus, CircleX, Trash2 } from 'lucide';
import type { Status, Tone } from '../../../ui/status';
import type { ValidationTestsQuery } from '../validations.generated';

type Report = NonNullable<NonNullable<ValidationTestsQuery['validation']>['report']>;

interface Tag {
  label: string;
  tone: Tone;
}

interface TestView {
  name: string;
  status: Status;
  tags: Tag[];
  message: string | null;
  link: { text: string; route: string[]; file: string } | null;
}

export interface ReportView {
  summary: string;
  fault: string | null;
  total: number;
  tests: TestView[];
}

const REMOVED: Status = { label: 'Removed', tone: 'warning', icon: Trash2 };
const TEST_STATUS: Record<TestStatus, Status> = {
  PASSED: { label: 'Passed', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  SKIPPED: { label: 'Skipped', tone: 'neutral', icon: CircleMinus },
};
const CHANGE_TAGS: Record<TestChange, Tag[]> = {
  ADDED: [{ label: 'Added', tone: 'accent' }],
  NEWLY_SKIPPED: [{ label: 'Newly skipped', tone: 'warning' }],
  REMOVED: [],
};

export function toReportView(
  sessionId: string,
  { session, validation }: ValidationTestsQuery,
): ReportView | null {
  if (!session || !validation?.report) return null;
  const { counts, fault, tests } = validation.report;
  const changed = new Set(session.diff.files.map(({ path }) => path));
  // The diff has only changed files. Any other is the target's, which the project's own page shows.
  const routeTo = (file: string): string[] =>
    changed.has(file) ? ['/sessions', sessionId, 'diff'] : ['/projects', session.project.id, 'why'];
  return {
    summary: summarize(counts),
    fault,
    total: counts.passed + counts.failed + counts.skipped + counts.removed,
    tests: tests.map(({ name, status, file, line, message, change, failedToLoad, failsOnBase }) => ({
      name,
      message,
      status: change === 'REMOVED' ? REMOVED : TEST_STATUS[status],
      tags: [
        ...(change ? CHANGE_TAGS[change] : []),
        ...(failedToLoad ? [{ label: 'Did not load', tone: 'warning' } as const] : []),
        ...(failsOnBase ? [{ label: 'Fails on the base too', tone: 'neutral' } as const] : []),
      ],
      link:
        file === null ? null : { text: line === null ? file : `${file}:${line}`, route: routeTo(file), file },
    })),
  };
}

function summarize({ failed, passed, skipped, added, removed, newlySkipped }: Report['counts']): string {
  const list = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .flatMap(([word, count]) => (count > 0 ? [`${count} ${word}`] : []))
      .join(', ');
  const results = list({ failed, passed, skipped });
  const changes = list({ added, removed, 'newly skipped': newlySkipped });
  return `${results ? `Tests: ${results}.` : 'No tests were reported.'}${changes && ` Since the base: ${changes}.`}`;
}
