import type { Unit } from './units';

export type LineEvidenceStatus = 'PENDING' | 'NOTICED' | 'UNNOTICED' | 'NOT_TRIED';

/** What is known of one unit. */
export interface Mark {
  status: LineEvidenceStatus;
  /** Those that failed without it. */
  tests: string[];
  reason: string | null;
}

export interface LineEvidence extends Mark {
  path: string;
  startLine: number;
  endLine: number;
}

export const PENDING_MARK: Mark = { status: 'PENDING', tests: [], reason: null };

export function notTried(reason: string): Mark {
  return { status: 'NOT_TRIED', tests: [], reason };
}

/** One entry for each unbroken run of a unit's lines, by file and line. */
export function lineEvidenceOf(
  marked: readonly (readonly [Pick<Unit, 'path' | 'lines'>, Mark])[],
): LineEvidence[] {
  const ranges = marked.flatMap(([{ path, lines }, { status, tests, reason }]) => {
    const runs: LineEvidence[] = [];
    for (const line of lines) {
      const last = runs.at(-1);
      if (last?.endLine === line - 1) last.endLine = line;
      else runs.push({ path, startLine: line, endLine: line, status, tests, reason });
    }
    return runs;
  });
  return ranges.sort((a, b) => a.path.localeCompare(b.path) || a.startLine - b.startLine);
}

export function countLines(lines: readonly LineEvidence[]): Record<LineEvidenceStatus, number> {
  const counts = { PENDING: 0, NOTICED: 0, UNNOTICED: 0, NOT_TRIED: 0 };
  for (const { status, startLine, endLine } of lines) counts[status] += endLine - startLine + 1;
  return counts;
}

export function placeOfLines({
  path,
  startLine,
  endLine,
}: Pick<LineEvidence, 'path' | 'startLine' | 'endLine'>): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`;
}
