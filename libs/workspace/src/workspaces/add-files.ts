import { CountersignError, type LeftOut } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import { GitError } from '../git';
import { areAlike, type Attributes, checkAttributes, nameIn } from '../git/attributes';
import { ENCRYPTED } from '../git/looks-binary';
import { pathOnDisk, rawInput, type RawPath, readablePath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import { isDiskFull } from '../sandbox/machine-fault';
import { blobOnDisk, inBatches, startOf } from './disk';
import { setEntries } from './index-edits';
import type { ServerGit } from './server-git';

/** One disk flush for all the blobs. `--remove` covers a file that vanished a moment ago. */
const ADD = [
  '-c',
  'core.fsyncMethod=batch',
  'update-index',
  '--add',
  '--remove',
  '--replace',
  '-z',
  '--stdin',
];
const FILTER_FAILURE = /clean filter|external filter|subprocess|remote end hung up|packet write/;
const REFUSAL = /^fatal: (.*(?:would be replaced|BOM is|failed to encode|encoding ').*)$/m;

/** Does what `git add` would with these files, under the base's filters. Returns those that it could not store. */
export async function addFiles(server: ServerGit, files: readonly RawPath[]): Promise<LeftOut[]> {
  if (files.length === 0) return [];
  const onBase = await server.conversion.attributesOf(files);
  const unpinned = await server.writeRules(onBase);
  const stored = await alreadyStored(server, files, onBase);
  await setEntries(server.git, [...stored]);
  const rest = files.filter((file) => !stored.has(file) && !unpinned.includes(file));
  return [
    ...unpinned.map((file): LeftOut => ({
      kind: 'REFUSED',
      path: readablePath(file),
      detail: 'its path is too long for a filter',
    })),
    ...(await add(server, rest)),
  ];
}

/**
 * The files that hold a blob's own bytes. A filter may have failed to check one out, and adding it would then
 * encrypt it twice. Or it was committed before its attributes were, and no one has edited it.
 */
async function alreadyStored(
  server: ServerGit,
  files: readonly RawPath[],
  onBase: ReadonlyMap<RawPath, Attributes>,
): Promise<Map<RawPath, TreeEntry>> {
  const { store, directory, baseCommit } = server.place;
  const { config } = server.conversion;
  const stored = new Map<RawPath, TreeEntry>();
  const converted = files.filter((file) => onBase.has(file) || config.isOn('core.autocrlf'));
  if (converted.length === 0) return stored;
  const entries = await store.trees.find(await store.treeOf(baseCommit), converted);
  await inBatches(
    converted.map((file) => async () => {
      const onDisk = pathOnDisk(directory, file);
      const stats = await statIfPresent(onDisk);
      const entry = entries.get(file);
      // Such a link is a file that holds its target, and no filter has made that.
      const standsForLink = entry?.mode === '120000' && !config.isOn('core.symlinks', true);
      if (!stats?.isFile() || (entry && !entry.mode.startsWith('10') && !standsForLink)) return;
      const isEncrypted =
        nameIn(onBase.get(file)?.filter)?.startsWith('git-crypt') &&
        ENCRYPTED.equals(await startOf(onDisk, ENCRYPTED.length));
      if (!entry && !isEncrypted) return;
      const id = await blobOnDisk(store.objects, onDisk);
      if (id === null || (id !== entry?.id && !(isEncrypted && (await store.isComplete(id))))) return;
      const modeOnDisk = stats.mode & 0o100 ? '100755' : '100644';
      stored.set(file, {
        id,
        mode: config.isOn('core.filemode', true) && !standsForLink ? modeOnDisk : (entry?.mode ?? '100644'),
      });
    }),
  );
  const present = await checkAttributes(server.git, [...stored.keys()]);
  return new Map([...stored].filter(([file]) => areAlike(present.get(file), onBase.get(file))));
}

/** Git stops at the first file that it cannot convert, so a failed list is halved until that file stands alone. */
async function add(server: ServerGit, files: readonly RawPath[]): Promise<LeftOut[]> {
  const [first] = files;
  if (first === undefined) return [];
  const git = server.in(server.place.directory, 'ADD');
  const result = await git.attempt(ADD, { input: rawInput(files), timeoutMs: server.timeoutMs });
  if (result.exitCode === 0) return [];
  const refusal = REFUSAL.exec(result.stderr)?.[1];
  if (refusal === undefined && !FILTER_FAILURE.test(result.stderr))
    throw unrecordable(git.directory, new GitError(git.directory, ADD, result));
  if (files.length > 1) {
    const half = Math.ceil(files.length / 2);
    return [...(await add(server, files.slice(0, half))), ...(await add(server, files.slice(half)))];
  }
  const path = readablePath(first);
  const filter = nameIn((await checkAttributes(git, files)).get(first)?.filter);
  if (filter === null || !FILTER_FAILURE.test(result.stderr))
    return [{ kind: 'REFUSED', path, detail: refusal }];
  // What the filter printed is not kept, since it may quote the file.
  const kind = server.conversion.isDefined('filter', filter) ? 'FILTER_FAILED' : 'FILTER_MISSING';
  return [{ kind, path, detail: filter }];
}

function unrecordable(directory: string, cause: GitError): CountersignError {
  const remedy = isDiskFull(cause.stderr)
    ? 'Free some space, as with `countersign clean`.'
    : 'Make that file readable, or ignore it, or wait until it is no longer being written.';
  return new CountersignError(
    'CONFLICT',
    `Could not record the files in ${directory}: ${cause.stderr.trim()}\n${remedy} Then try again.`,
    { cause },
  );
}
