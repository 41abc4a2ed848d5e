import type { Git } from './git';
import { PatchParser, type ParsedHunks } from './patch-parser';
import type { AddedLine, ChangedFile, FileHunks } from './types';

const MAX_HUNK_BYTES = 5_000_000;
/** Keeps a command line within the system's limit. */
const FILES_PER_CALL = 400;
const PATCH = ['--patch', '--full-index'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'ADDED', D: 'DELETED', R: 'RENAMED' };

/** Git writes zeros for the mode and blob of a side that does not exist. */
export function unlessZeros(field: string | undefined): string | null {
  return field === undefined || /^0+$/.test(field) ? null : field;
}

export async function changedFiles(git: Git, fromTree: string, toTree: string): Promise<ChangedFile[]> {
  const fields = await git.fields(['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', fromTree, toTree]);
  let position = 0;
  const next = (): string => fields[position++] ?? '';

  // All raw records come first, then their line counts in the same order.
  const records = [];
  while (fields[position]?.startsWith(':')) {
    const [oldMode, newMode, oldBlob, newBlob, letter = ''] = next().slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'MODIFIED';
    records.push({
      status,
      oldPath: status === 'RENAMED' ? next() : null,
      path: next(),
      oldMode: unlessZeros(oldMode),
      newMode: unlessZeros(newMode),
      oldBlob: unlessZeros(oldBlob),
      newBlob: unlessZeros(newBlob),
    });
  }
  return records.map((record) => {
    const [additions, deletions] = next().split('\t');
    if (record.status === 'RENAMED') position += 2;
    const binary = additions === '-';
    return { ...record, binary, additions: Number(additions) || 0, deletions: Number(deletions) || 0 };
  });
}

export async function fileHunks(
  git: Git,
  trees: readonly [from: string, to: string],
  files: readonly ChangedFile[],
  context: number,
): Promise<FileHunks[]> {
  const parser = new PatchParser(MAX_HUNK_BYTES);
  const read = (args: string[]): Promise<void> => git.stream(args, (chunk) => parser.write(chunk));
  const options = [...PATCH, `--unified=${context}`];
  const textual = files.filter((file) => file.additions + file.deletions > 0);

  // Renames are asked for apart, so that git does not pair files that the whole diff left unpaired.
  for (const renamed of [false, true]) {
    const group = textual.filter((file) => (file.status === 'RENAMED') === renamed);
    for (let start = 0; start < group.length; start += FILES_PER_CALL) {
      const paths = group
        .slice(start, start + FILES_PER_CALL)
        .flatMap((file) => (file.oldPath === null ? [file.path] : [file.oldPath, file.path]));
      const renames = renamed ? '-M' : '--no-renames';
      await read(['--literal-pathspecs', 'diff-tree', '-r', renames, ...options, ...trees, '--', ...paths]);
    }
  }
  // A name that is not UTF-8 cannot be passed to git, and a rename may pair differently among fewer files.
  if (textual.some((file) => sectionsOf(parser, file).length === 0)) {
    await read(['diff-tree', '-r', '-M', ...options, ...trees]);
  }
  return files.map((file) => {
    const sections = sectionsOf(parser, file);
    return {
      path: file.path,
      hunks: sections.flatMap((section) => section.hunks),
      truncated: sections.some((section) => section.truncated),
    };
  });
}

export async function addedLines(
  git: Git,
  fromTree: string,
  toTree: string,
): Promise<Map<string, AddedLine[]>> {
  const parser = new PatchParser(Infinity);
  const [files] = await Promise.all([
    changedFiles(git, fromTree, toTree),
    git.stream(['diff-tree', '-r', '-M', ...PATCH, '--unified=0', fromTree, toTree], (chunk) =>
      parser.write(chunk),
    ),
  ]);
  const added = new Map<string, AddedLine[]>();
  for (const file of files) {
    const lines = sectionsOf(parser, file)
      .flatMap((section) => section.hunks)
      .flatMap((hunk) =>
        hunk.lines
          .filter((line) => line.startsWith('+'))
          .map((line, index) => ({ line: hunk.newStart + index, text: line.slice(1) })),
      );
    if (lines.length > 0) added.set(file.path, lines);
  }
  return added;
}

function sectionsOf(parser: PatchParser, { oldBlob, newBlob, oldMode, newMode }: ChangedFile): ParsedHunks[] {
  // Git prints a change of kind, such as from a file to a link, as a deletion and an addition.
  const changesKind = oldMode !== null && newMode !== null && oldMode.slice(0, 2) !== newMode.slice(0, 2);
  const sections = changesKind
    ? [parser.between(oldBlob, null), parser.between(null, newBlob)]
    : [parser.between(oldBlob, newBlob)];
  return sections.filter((section) => section !== undefined);
}
