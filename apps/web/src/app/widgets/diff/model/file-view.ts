import type { ChangedFile, FileStatus } from '@countersign/api';

export interface FlagView {
  readonly message: string;
  readonly line: number | null;
  /** Such as the failure of the test as it was before the edit. */
  readonly details: string | null;
}

export interface FileView {
  readonly path: string;
  readonly oldPath: string | null;
  readonly status: FileStatus;
  readonly additions: number;
  readonly deletions: number;
  /** Names the file's hunks, whichever checkpoints are compared. */
  readonly blobPair: string;
  /** Names what the person saw when they marked it as viewed. */
  readonly version: string;
  readonly modeChange: string | null;
  /** Why there are no lines to show. */
  readonly withoutLines: string | null;
  readonly large: boolean;
  readonly flags: readonly FlagView[];
}

const LARGE_FILE_LINES = 800;
const MODE_NAMES: Record<string, string> = {
  '100644': 'regular file',
  '100755': 'executable',
  '120000': 'symbolic link',
  '160000': 'submodule',
};

export function toFileView(file: ChangedFile, flags: readonly FlagView[]): FileView {
  const { path, status, additions, deletions } = file;
  return {
    path,
    oldPath: status === 'RENAMED' ? file.oldPath : null,
    status,
    additions,
    deletions,
    blobPair: JSON.stringify([file.oldBlob, file.newBlob]),
    version: JSON.stringify([path, file.oldBlob, file.newBlob, file.oldMode, file.newMode]),
    modeChange: describeMode(file),
    withoutLines: explainNoLines(file),
    large: additions + deletions > LARGE_FILE_LINES,
    flags,
  };
}

function describeMode({ oldMode, newMode }: ChangedFile): string | null {
  const name = (mode: string): string => MODE_NAMES[mode] ?? mode;
  if (!newMode || newMode === (oldMode ?? '100644')) return null;
  return oldMode ? `${name(oldMode)} → ${name(newMode)}` : name(newMode);
}

function explainNoLines(file: ChangedFile): string | null {
  if (file.oldBlob === file.newBlob) return 'The content did not change.';
  if (file.binary) return 'This is a binary file. Open it from the header to download it.';
  return file.additions + file.deletions === 0 ? 'This file is empty.' : null;
}
