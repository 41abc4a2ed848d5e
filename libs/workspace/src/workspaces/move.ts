import { mkdir, open, rename } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, listOf } from '@countersign/core';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import { areAlike, type Attributes, checkAttributes, isAttributesFile } from '../git/attributes';
import { foldersAbove, pathOnDisk, rawFields, rawInput, type RawPath, readablePath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import { type Difference, differences } from '../git/trees';
import { GITLINK_MODE } from '../git/types';
import { listFiles } from '../repository/files';
import { blobOnDisk, inBatches, isRealFolder } from './disk';
import { listIndex } from './index-edits';
import { inScratch } from './scratch-checkout';
import type { ServerGit } from './server-git';
import { fillSubmodules } from './submodules/fill';
import { inspectSubmodules } from './submodules/inspect';
import type { FileTransaction } from './transaction';
import type { Snapshot } from './types';

const PATHS_IN_MESSAGE = 10;

interface Move {
  readonly from: Snapshot;
  readonly to: Snapshot;
  /** On the base that the workspace has now. */
  readonly present: ServerGit;
  /** On the base that it will have. */
  readonly next: ServerGit;
}

/** Changes the files and submodules that differ between two snapshots, and no others. */
export async function moveFiles(transaction: FileTransaction, move: Move): Promise<void> {
  const { from, to, present, next } = move;
  const { store, directory } = next.place;
  const changes = await differences(store.git, from.tree, to.tree);
  const submodules = changes.filter(({ before, after }) => isSubmodule(before) || isSubmodule(after));
  const files = [...changes, ...(await withNewLineEnds(move, changes))]
    .map(({ path: file, before, after }) => ({ path: file, before: asFile(before), after: asFile(after) }))
    .filter(({ before, after }) => before ?? after);

  await inScratch(next, to.tree, async (scratch) => {
    const staged = (file: RawPath): Buffer => pathOnDisk(scratch.place.directory, file);
    const written = await checkOut(
      scratch,
      to.tree,
      files.filter(({ after }) => after).map((file) => file.path),
    );
    await refuseToLoseWork(move, files, written, submodules);
    for (const { path: folder, before, after } of submodules) {
      if (isSubmodule(before) && !isSubmodule(after) && (await isRealFolder(directory, folder)))
        await removeAll(path.join(directory, readablePath(folder)));
    }
    const steps = files.map((file) => ({ path: file.path, blob: written.get(file.path) ?? null }));
    const stagings = steps.map(({ path: file, blob }, index) => async () => {
      if (blob !== null) await rename(staged(file), `${transaction.stagingPrefix}${index}`);
    });
    await transaction.run({ from, to, steps }, stagings);
  });

  const filled = submodules.filter(({ after }) => isSubmodule(after)).map((change) => change.path);
  for (const folder of filled) await makeFolder(present.place.directory, folder);
  const only = new Set(filled.map(readablePath));
  if (only.size > 0)
    await fillSubmodules(next, { tree: to.tree, root: directory, strictness: 'LENIENT', only });
}

function isSubmodule(entry: TreeEntry | null): boolean {
  return entry?.mode === GITLINK_MODE;
}

function asFile(entry: TreeEntry | null): TreeEntry | null {
  return isSubmodule(entry) ? null : entry;
}

/** Git would leave these as they are, and the next snapshot would take their old line endings for an edit. */
async function withNewLineEnds(
  { from, to, present, next }: Move,
  changes: readonly Difference[],
): Promise<Difference[]> {
  if (!changes.some((change) => isAttributesFile(change.path))) return [];
  const read = (
    server: ServerGit,
    tree: string,
  ): Promise<[Map<RawPath, TreeEntry>, Map<RawPath, Attributes>]> =>
    inScratch(server, tree, async ({ git }) => {
      const index = await listIndex(git);
      return [index, await checkAttributes(git, [...index.keys()])];
    });
  const [, before] = await read(present, from.tree);
  const [index, after] = await read(next, to.tree);
  const changed = new Set(changes.map((change) => change.path));
  return [...index].flatMap(([file, entry]) => {
    const [old = {}, now = {}] = [before.get(file), after.get(file)];
    // Under another filter or encoding, the blob is what must change, and the file says how.
    const isStoredAlike =
      old.filter === now.filter && old['working-tree-encoding'] === now['working-tree-encoding'];
    return !changed.has(file) && isStoredAlike && !areAlike(old, now)
      ? [{ path: file, before: entry, after: entry }]
      : [];
  });
}

/** Has git write and sync the files, and gives the id of each one's bytes. */
async function checkOut(
  scratch: ServerGit,
  tree: string,
  files: readonly RawPath[],
): Promise<Map<RawPath, string | null>> {
  const written = new Map<RawPath, string | null>();
  if (files.length === 0) return written;
  await scratch.prepareToCheckOut(tree);
  await scratch.git.bytes(['checkout-index', '-z', '--stdin'], {
    input: rawInput(files),
    timeoutMs: scratch.timeoutMs,
  });
  await inBatches(
    files.map((file) => async () => {
      const onDisk = pathOnDisk(scratch.place.directory, file);
      written.set(file, await blobOnDisk(scratch.place.store.objects, onDisk));
      if (!(await statIfPresent(onDisk))?.isFile()) return;
      const handle = await open(onDisk);
      await handle.sync().finally(() => handle.close());
    }),
  );
  return written;
}

/** What matches neither side is in no checkpoint: an ignored, copied or oversized file, or a later edit. */
async function refuseToLoseWork(
  { from, present }: Move,
  files: readonly Difference[],
  written: ReadonlyMap<RawPath, string | null>,
  submodules: readonly Difference[],
): Promise<void> {
  const { store, directory } = present.place;
  const removed = new Set(
    [...files, ...submodules]
      .filter(({ before, after }) => before && before.mode !== after?.mode)
      .map((one) => one.path),
  );
  // Below a link that the move removes, a path leads to some other file, which is not touched.
  const touched = files.filter((file) => !foldersAbove(file.path).some((folder) => removed.has(folder)));
  const suspects: Difference[] = [];
  await inBatches(
    touched.map((file) => async () => {
      const blob = await blobOnDisk(store.objects, pathOnDisk(directory, file.path));
      if (blob !== null && blob !== file.before?.id && blob !== written.get(file.path)) suspects.push(file);
    }),
  );
  if (suspects.length + submodules.length === 0) return;

  // A converted file differs from its blob, so the index is asked whether it has changed.
  await present.loadIndex(from.tree);
  await present.git.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
  const edited = new Set(
    rawFields(await present.git.bytes(['diff-files', '-z', '--name-only', '--ignore-submodules=all'])),
  );
  const unrecorded = suspects
    .filter((file) => !file.before || edited.has(file.path))
    .map((file) => readablePath(file.path));
  unrecorded.push(...(await submodulesWithWork(present, files, submodules)));
  if (unrecorded.length === 0) return;
  throw new CountersignError(
    'CONFLICT',
    `This would overwrite what no checkpoint holds: ${listOf(unrecorded.sort(), PATHS_IN_MESSAGE)}. ` +
      `Nothing was changed. Move those files out of ${directory} or delete them, then try again.`,
  );
}

async function submodulesWithWork(
  present: ServerGit,
  files: readonly Difference[],
  submodules: readonly Difference[],
): Promise<string[]> {
  if (submodules.length === 0) return [];
  const { directory } = present.place;
  const states = await inspectSubmodules(present, await listIndex(present.git));
  const tracked = new Set(files.filter(({ before }) => before).map((file) => readablePath(file.path)));
  const found: string[] = [];
  for (const { path: raw, before } of submodules) {
    const folder = readablePath(raw);
    const state = states.find((one) => one.path === folder);
    if (isSubmodule(before)) {
      if (state?.leftOut || state?.hasOwnRefs || state?.commit) found.push(folder);
    } else if (await isRealFolder(directory, raw)) {
      found.push(...(await listFiles(directory, folder)).filter((file) => !tracked.has(file)));
    }
  }
  return found;
}

/** Never through a link. */
async function makeFolder(root: string, folder: RawPath): Promise<void> {
  for (const each of [...foldersAbove(folder), folder]) {
    const stats = await statIfPresent(pathOnDisk(root, each));
    if (!stats) await mkdir(pathOnDisk(root, each));
    else if (!stats.isDirectory()) return;
  }
}
