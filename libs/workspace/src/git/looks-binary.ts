import { isCode } from '@countersign/core';
import type { Git } from './git';
import type { ObjectDatabase } from './objects';
import type { AddedLine, ChangedFile } from './types';

const SAMPLE_BYTES = 8000;
const MOST_ODD_SHARE = 0.05;
const MOST_BYTES_READ = 50_000_000;
const LARGEST_READ = 5_000_000;
const LARGEST_TEXT = 200_000_000;
/** How git-crypt starts a file. */
export const ENCRYPTED = Buffer.from('\0GITCRYPT\0');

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
    const content = contents.get(blobOf(file));
    if (content === undefined) return isCode(file.path);
    return !content.subarray(0, ENCRYPTED.length).equals(ENCRYPTED) && (isCode(file.path) || isText(content));
  });
}

function isText(content: Buffer): boolean {
  const shown = content.toString('utf8', 0, SAMPLE_BYTES).replaceAll('\0', '');
  const odd = shown.match(/\uFFFD|[^\P{Cc}\t\n\r]/gu)?.length ?? 0;
  return shown.startsWith('#!') || (shown.includes('\n') && odd <= shown.length * MOST_ODD_SHARE);
}

/** The lines of a content that its old version lacks. A binary one gives its readable runs, all as line 1. */
export function linesAdded(content: Uint8Array, old: Uint8Array | null): AddedLine[] {
  const linesOf = (bytes: Buffer): AddedLine[] =>
    !bytes.subarray(0, SAMPLE_BYTES).includes(0) || isText(bytes)
      ? bytes
          .toString('utf8', 0, LARGEST_TEXT)
          .replaceAll('\0', '')
          .split('\n')
          .map((text, index) => ({ line: index + 1, text }))
      : readableRuns(bytes.subarray(0, LARGEST_READ)).map((text) => ({ line: 1, text }));
  const known = new Set(old ? linesOf(Buffer.from(old)).map(({ text }) => text) : []);
  return linesOf(Buffer.from(content)).filter(({ text }) => !known.has(text));
}

/** The runs of readable characters in a file that has no lines, as `strings` finds them. */
function readableRuns(content: Buffer): string[] {
  return content.toString('latin1').match(/[ -~]{16,}/g) ?? [];
}
