import { isCode } from '@countersign/core';
import type { Git } from './git';
import type { ObjectDatabase } from './objects';
import type { ChangedFile } from './types';

const SAMPLE_BYTES = 8000;
const MOST_ODD_SHARE = 0.05;
const MOST_BYTES_READ = 50_000_000;
const LARGEST_READ = 5_000_000;
const ENCRYPTED = '\0GITCRYPT\0';

/** The contents of the first blobs that are small enough to look into. */
export async function readBinaries(
  git: Git,
  objects: ObjectDatabase,
  blobs: readonly string[],
): Promise<Map<string, Buffer>> {
  if (blobs.length === 0) return new Map();
  const sizes = await git.text(['cat-file', '--batch-check=%(objectsize)'], {
    input: `${blobs.join('\n')}\n`,
  });
  const sizeList = sizes.split('\n').map(Number);
  let room = MOST_BYTES_READ;
  const fits = (size = Infinity): boolean => size <= LARGEST_READ && (room -= size) >= 0;
  return objects.read(blobs.filter((_, index) => fits(sizeList[index])));
}

/** Git takes any file with a NUL for binary, though compilers and shells read on. These are such files. */
export async function textAllTheSame(
  git: Git,
  objects: ObjectDatabase,
  files: readonly ChangedFile[],
): Promise<ChangedFile[]> {
  const suspects = files
    .filter(({ binary }) => binary)
    .sort((a, b) => Number(isCode(b.path)) - Number(isCode(a.path)));
  const blobOf = ({ newBlob, oldBlob }: ChangedFile): string => newBlob ?? oldBlob ?? '';
  const contents = await readBinaries(git, objects, suspects.map(blobOf));
  return suspects.filter((file) => {
    const sample = contents.get(blobOf(file))?.toString('utf8', 0, SAMPLE_BYTES);
    if (sample === undefined) return isCode(file.path);
    const shown = sample.replaceAll('\0', '');
    const odd = shown.match(/\uFFFD|[^\P{Cc}\t\n\r]/gu)?.length ?? 0;
    const isProgram = isCode(file.path) || shown.startsWith('#!');
    return (
      !sample.startsWith(ENCRYPTED) &&
      (isProgram || (shown.includes('\n') && odd <= shown.length * MOST_ODD_SHARE))
    );
  });
}

/** The runs of readable characters in a file that has no lines, as `strings` finds them. */
export function readableRuns(content: Buffer): string[] {
  return content.toString('latin1').match(/[ -~]{16,}/g) ?? [];
}
