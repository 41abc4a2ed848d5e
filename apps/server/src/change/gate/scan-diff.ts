import {
  isScanned,
  LONGEST_SOURCE,
  plural,
  scanChanges,
  type FileDiff,
  type Finding,
  type Scan,
} from '@countersign/core';
import type { ChangedFile, Store } from '@countersign/workspace';
import { syntax } from '../evidence/syntax';

/** A syntax tree needs all of it. */
const WHOLE_FILE = 1_000_000;
const FILES_PER_READ = 100;
const MOST_FILES = 2000;
const MOST_LINES = 300_000;

/** Reads the changed files, tests first, up to a limit. What is left unread is a finding too. */
export async function scanDiff(
  store: Store,
  fromTree: string,
  toTree: string,
  tests: ReadonlySet<string>,
): Promise<Scan> {
  const wasTest = ({ path, oldPath }: ChangedFile): boolean => tests.has(oldPath ?? path);
  const code = (await store.changedFiles(fromTree, toTree)).filter(
    (file) => isScanned(file.path) || isScanned(file.oldPath ?? file.path),
  );
  const files = code.filter((file) => !file.binary).sort((a, b) => Number(wasTest(b)) - Number(wasTest(a)));

  const changes: FileDiff[] = [];
  let linesLeft = MOST_LINES;
  for (let start = 0; start < Math.min(files.length, MOST_FILES) && linesLeft > 0; start += FILES_PER_READ) {
    const batch = files.slice(start, start + FILES_PER_READ);
    const patches = await store.hunks(fromTree, toTree, batch, WHOLE_FILE);
    for (const [index, file] of batch.entries()) {
      const patch = patches[index];
      if (!patch || patch.truncated) continue;
      const lines =
        patch.hunks.length > 0
          ? patch.hunks.flatMap((hunk) => hunk.lines)
          : await sameLines(store, toTree, file);
      if (lines.length > linesLeft || lines.reduce((sum, line) => sum + line.length, 0) > LONGEST_SOURCE)
        continue;
      linesLeft -= lines.length;
      const { path, oldPath } = file;
      changes.push({ path, oldPath, wasTest: wasTest(file), isTest: tests.has(path), lines });
    }
  }
  const read = new Set(changes.map(({ path }) => path));
  const scan = await scanChanges(changes, syntax);
  return {
    ...scan,
    findings: [
      ...scan.findings,
      ...notScanned(files.filter(({ path }) => !read.has(path))),
      ...code.filter((file) => file.binary && file.oldBlob !== null && wasTest(file)).map(encrypted),
    ],
  };
}

/** A plain rename has no hunks, yet it can take tests out of the runner's sight. */
async function sameLines(store: Store, toTree: string, { path, oldPath }: ChangedFile): Promise<string[]> {
  const file = oldPath === null ? null : await store.readFile(toTree, path);
  return (file?.content.toString().split('\n') ?? []).map((line) => ` ${line}`);
}

function notScanned(files: readonly ChangedFile[]): Finding[] {
  return files.slice(0, 1).map(({ path }) => ({
    code: 'NOT_SCANNED',
    message: `The change is too large to search for weakened tests: ${plural(files.length, 'file')} went unread, starting with ${path}.`,
    path,
    line: null,
  }));
}

/** Any other file of code counts as text, whatever it holds. */
function encrypted({ path }: ChangedFile): Finding {
  const message = `${path} is stored encrypted, so it was not searched for weakened tests. Read its diff.`;
  return { code: 'NOT_SCANNED', message, path, line: null };
}
