import type { Git } from './git';
import { linesAdded, readBinaries, textAllTheSame } from './looks-binary';
import type { ObjectDatabase } from './objects';
import { PatchParser, type ParsedHunks } from './patch-parser';
import type { AddedLine, ChangedFile, FileHunks } from './types';

export const MAX_HUNK_BYTES = 5_000_000;
/** Keeps a command line within the system's limit. */
const FILES_PER_CALL = 400;
const PATCH = ['--patch', '--full-index'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'ADDED', D: 'DELETED', R: 'RENAMED' };

type Trees = readonly [from: string, to: string];

/** Git writes zeros for the mode and blob of a side that does not exist. */
function unlessZeros(field: string | undefined): string | null {
  return field === undefined || /^0+$/.test(field) ? null : field;
}

export async function changedFiles(git: Git, objects: ObjectDatabase, trees: Trees): Promise<ChangedFile[]> {
  const files = await changedAsGitSees(git, ...trees);
  const disguised = await textAllTheSame(git, objects, files);
  const isEdited = ({ oldBlob, newBlob }: ChangedFile): boolean => oldBlob !== newBlob;
  const patches = await fileHunks(git, trees, disguised.filter(isEdited).map(withLines), 0);
  const linesByPath = new Map(patches.map(({ path, hunks }) => [path, hunks.flatMap((hunk) => hunk.lines)]));
  return files.map((file) => {
    const lines = linesByPath.get(file.path);
    const count = (sign: string): number => lines?.filter((line) => line.startsWith(sign)).length ?? 0;
    return lines ? { ...file, binary: false, additions: count('+'), deletions: count('-') } : file;
  });
}

/** One that `git apply` takes, in which all that is text can be read. */
export async function patch(git: Git, objects: ObjectDatabase, trees: Trees): Promise<Buffer> {
  const read = (form: string, ...paths: string[]): Promise<Buffer> =>
    git.bytes(['diff-tree', '-r', '-M', ...PATCH, form, ...trees, '--', ...paths]);
  const whole = await read('--binary');
  if (!whole.includes('\nGIT binary patch\n')) return whole;
  const disguised = await textAllTheSame(git, objects, await changedAsGitSees(git, ...trees));
  const paths = disguised.flatMap(pathsOf).slice(0, FILES_PER_CALL);
  if (paths.length === 0) return whole;
  return Buffer.concat([
    await read('--text', ...paths.map((path) => `:(literal)${path}`)),
    await read('--binary', ...paths.map((path) => `:(exclude,literal)${path}`)),
  ]);
}

/** Git has counted no lines in a file that it takes for binary, and only files with lines are read. */
function withLines(file: ChangedFile): ChangedFile {
  return { ...file, additions: 1 };
}

function pathsOf({ path, oldPath }: ChangedFile): string[] {
  return oldPath === null ? [path] : [oldPath, path];
}

async function changedAsGitSees(git: Git, fromTree: string, toTree: string): Promise<ChangedFile[]> {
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
  trees: Trees,
  files: readonly ChangedFile[],
  context: number,
): Promise<FileHunks[]> {
  const parser = new PatchParser(MAX_HUNK_BYTES);
  const read = (args: string[]): Promise<void> => git.stream(args, (chunk) => parser.write(chunk));
  const options = [...PATCH, '--text', `--unified=${context}`];
  const textual = files.filter((file) => file.additions + file.deletions > 0);

  // Renames are asked for apart, so that git does not pair files that the whole diff left unpaired.
  for (const renamed of [false, true]) {
    const group = textual.filter((file) => (file.status === 'RENAMED') === renamed);
    for (let start = 0; start < group.length; start += FILES_PER_CALL) {
      const paths = group.slice(start, start + FILES_PER_CALL).flatMap(pathsOf);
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
  objects: ObjectDatabase,
  fromTree: string,
  toTree: string,
): Promise<Map<string, AddedLine[]>> {
  const parser = new PatchParser(Infinity);
  const [files] = await Promise.all([
    changedAsGitSees(git, fromTree, toTree),
    git.stream(['diff-tree', '-r', '-M', ...PATCH, '--unified=0', fromTree, toTree], (chunk) =>
      parser.write(chunk),
    ),
  ]);
  const added = new Map<string, AddedLine[]>();
  for (const file of files) {
    const lines = addedIn(sectionsOf(parser, file).flatMap((section) => section.hunks));
    if (lines.length > 0) added.set(file.path, lines);
  }
  const edited = files.filter(
    ({ binary, oldBlob, newBlob }) => binary && newBlob !== null && newBlob !== oldBlob,
  );
  const disguised = await textAllTheSame(git, objects, edited);
  for (const { path, hunks } of await fileHunks(git, [fromTree, toTree], disguised.map(withLines), 0))
    added.set(
      path,
      addedIn(hunks).map(({ line, text }) => ({ line, text: text.replaceAll('\0', '') })),
    );
  const binaries = edited.filter((file) => !disguised.includes(file));
  const contents = await readBinaries(
    git,
    objects,
    binaries.flatMap(({ newBlob }) => newBlob ?? []),
  );
  for (const { path, newBlob } of binaries) {
    const lines = linesAdded(contents.get(newBlob ?? '') ?? Buffer.alloc(0), null);
    if (lines.length > 0) added.set(path, lines);
  }
  return added;
}

function addedIn(hunks: FileHunks['hunks']): AddedLine[] {
  return hunks.flatMap((hunk) =>
    hunk.lines
      .filter((line) => line.startsWith('+'))
      .map((line, index) => ({ line: hunk.newStart + index, text: line.slice(1) })),
  );
}

function sectionsOf(parser: PatchParser, { oldBlob, newBlob, oldMode, newMode }: ChangedFile): ParsedHunks[] {
  // Git prints a change of kind, such as from a file to a link, as a deletion and an addition.
  const changesKind = oldMode !== null && newMode !== null && oldMode.slice(0, 2) !== newMode.slice(0, 2);
  const sections = changesKind
    ? [parser.between(oldBlob, null), parser.between(null, newBlob)]
    : [parser.between(oldBlob, newBlob)];
  return sections.filter((section) => section !== undefined);
}
