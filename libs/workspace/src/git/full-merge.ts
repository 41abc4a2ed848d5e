import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { attributeLine, NO_ATTRIBUTES } from './attributes';
import type { Conversion } from './conversion';
import { TRANSFER_TIMEOUT_MS } from './fetch';
import { type Git, GitError } from './git';
import { pathOnDisk, rawFields, rawInput, type RawPath, readablePath } from './raw-path';
import { differences } from './trees';

/** Nothing here is the user's checkout, whatever the file system of that can hold. */
const SETTINGS = ['safecrlf=false', 'symlinks=true', 'fileMode=true', 'ignoreCase=false'].flatMap((one) => [
  '-c',
  `core.${one}`,
]);
/** `git merge` calls our side HEAD. A conflict that a file only quotes does not end in `target`. */
const OPENING_MARKER = /^(<{3,}) HEAD(?=(?::.*)?\r?\n(?:(?![<>]{3,} ).*\r?\n)*>{3,} target)/gm;

interface Request {
  /** Has the branches `session`, which is its HEAD, and `target`. */
  readonly gitDirectory: string;
  readonly base: string;
  readonly strategy: readonly string[];
  readonly resolutions: string | null;
}

/** `git merge` itself, in an empty folder, where it writes only the files that change. */
export async function fullMerge(
  conversion: Conversion,
  { gitDirectory, base, strategy, resolutions }: Request,
): Promise<{ tree: string; paths: string[] }> {
  const workTree = path.join(gitDirectory, 'files');
  await mkdir(workTree);
  if (resolutions)
    await cp(resolutions, path.join(gitDirectory, 'rr-cache'), { recursive: true, dereference: true });
  const git = conversion.git(workTree, { GIT_DIR: gitDirectory }, 'ADD');
  await writeFile(
    path.join(gitDirectory, 'info/attributes'),
    await trustedRules(conversion, git, base),
    'latin1',
  );
  await git.bytes(['read-tree', 'session']);

  const args = [...SETTINGS, 'merge', '--quiet', '--no-commit', ...strategy, 'target'];
  const result = await git.attempt(args, { timeoutMs: TRANSFER_TIMEOUT_MS });
  const paths = await stageConflicts(git);
  if (result.exitCode !== 0 && paths.length === 0) throw new GitError(workTree, args, result);
  return { tree: await git.text(['write-tree']), paths: paths.map(readablePath) };
}

/** Git would read the session's attributes, so these outrank them. Git LFS files merge as pointers. */
async function trustedRules(conversion: Conversion, git: Git, base: string): Promise<string> {
  const changed = await Promise.all(['session', 'target'].map((side) => differences(git, base, side)));
  const trusted = await conversion.attributesOf([...new Set(changed.flat().map((one) => one.path))]);
  const lines = [...trusted].map(([file, { filter, ...others }]) =>
    attributeLine(file, filter === undefined || filter === 'lfs' ? others : { filter, ...others }),
  );
  return NO_ATTRIBUTES + lines.join('');
}

/** Stages each conflict as git has left it: the file on disk where both sides have one, or else the one version. */
async function stageConflicts(git: Git): Promise<RawPath[]> {
  const records = rawFields(await git.bytes(['ls-files', '-z', '--unmerged']));
  const byPath = Map.groupBy(records, (record) => record.slice(record.indexOf('\t') + 1));
  const [onDisk, entries]: [RawPath[], string[]] = [[], []];
  for (const [file, stages] of byPath) {
    const sides = stages.filter((record) => !/^\d+ \w+ 1\t/.test(record));
    if (sides.filter((record) => record.startsWith('10')).length === 2) onDisk.push(file);
    else entries.push(sides[0]?.replace(/ \d\t/, ' 0\t') ?? stages[0]?.replace(/^\d+/, '0') ?? '');
  }
  for (const file of onDisk.map((one) => pathOnDisk(git.directory, one)))
    await writeFile(file, (await readFile(file, 'latin1')).replace(OPENING_MARKER, '$1 session'), 'latin1');
  await git.bytes(['update-index', '-z', '--index-info'], { input: rawInput(entries) });
  await git.bytes([...SETTINGS, 'update-index', '--add', '-z', '--stdin'], { input: rawInput(onDisk) });
  return [...byPath.keys()];
}
