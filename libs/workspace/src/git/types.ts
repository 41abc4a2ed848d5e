export type ObjectFormat = 'sha1' | 'sha256';

export const GITLINK_MODE = '160000';

export interface TreeFile {
  readonly path: string;
  readonly mode: string;
  readonly blob: string;
}

export interface ChangedFile {
  readonly path: string;
  readonly oldPath: string | null;
  readonly status: 'ADDED' | 'MODIFIED' | 'DELETED' | 'RENAMED';
  readonly additions: number;
  readonly deletions: number;
  readonly binary: boolean;
  readonly oldMode: string | null;
  readonly newMode: string | null;
  readonly oldBlob: string | null;
  readonly newBlob: string | null;
}

export interface Hunk {
  readonly oldStart: number;
  readonly newStart: number;
  readonly heading: string;
  /** Each begins with a space, +, - or a backslash. */
  readonly lines: string[];
}

export interface FileHunks {
  readonly path: string;
  readonly hunks: Hunk[];
  readonly truncated: boolean;
}

export interface AddedLine {
  readonly line: number;
  readonly text: string;
}

export interface Conflict {
  readonly path: string;
  readonly hasMarkers: boolean;
  /** What the merge left at the path. */
  readonly blob: string | null;
}

export interface MergeCommits {
  readonly base: string;
  /** Labelled `session` in conflict markers. */
  readonly ours: string;
  /** Labelled `target` in conflict markers. */
  readonly theirs: string;
  /** The commit whose attributes and merge drivers apply, which no session has made. Default: `theirs`. */
  readonly trusted?: string;
  /** The target, when `theirs` is on it. Its merge options and the user's recorded resolutions then apply. */
  readonly branch?: string;
}

export interface MergeResult {
  readonly tree: string;
  readonly conflicts: Conflict[];
  /** Whether such options or resolutions made it differ from a plain merge. */
  readonly isSteered?: boolean;
}
