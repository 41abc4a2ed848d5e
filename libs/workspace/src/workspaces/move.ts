import { mkdir, open, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { statIfPresent } from '../files/if-present';
import { unlessZeros } from '../git/diff';
import { foldersAbove, pathOnDisk, rawFields, rawInput, type RawPath, readablePath } from '../git/raw-path';
import type { TreeEntry } from '../git/tree-editor';
import { GITLINK_MODE } from '../git/types';
import { blobOnDisk, inBatches } from './disk';
import type { ServerGit } from './server-git';
import type { FileTransaction } from './transaction';
import type { Snapshot, WorkspaceOptions } from './types';

interface Difference {
  readonly path: RawPath;
  readonly before: TreeEntry | null;
  readonly after: TreeEntry | null;
}

const PATHS_IN_MESSAGE = 10;

/** Changes the files that differ between two snapshots, and no others. */
export async function moveFiles(
  options: WorkspaceOptions,
  server: ServerGit,
  transaction: FileTransaction,
  { from, to }: { from: Snapshot; to: Snapshot },
): Promise<void> {
  const differences = await differencesBetween(options, from.tree, to.tree);
  const files = differences
    .map(({ path: file, before, after }) => ({ path: file, before: asFile(before), after: asFile(after) }))
    .filter(({ before, after }) => before ?? after);
  await refuseToLoseWork(options, files);

  const steps = files.map((file) => ({ path: file.path, blob: file.after?.id ?? null }));
  await transaction.run({ from, to, steps }, [
    () => stage(options, server, transaction.stagingPrefix, files),
  ]);
  await moveSubmoduleFolders(options.directory, differences);
}

function asFile(entry: TreeEntry | null): TreeEntry | null {
  return entry?.mode === GITLINK_MODE ? null : entry;
}

async function differencesBetween(
  { store }: WorkspaceOptions,
  from: string,
  to: string,
): Promise<Difference[]> {
  const entry = (mode = '', id = ''): TreeEntry | null => (unlessZeros(id) === null ? null : { mode, id });
  const fields = rawFields(
    await store.git.bytes(['diff-tree', '-r', '-z', '--raw', '--no-renames', from, to]),
  );
  const differences: Difference[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [record = '', file = ''] = fields.slice(index, index + 2);
    const [oldMode, newMode, oldId, newId] = record.slice(1).split(' ');
    differences.push({ path: file, before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return differences;
}

/** What matches neither side is in no checkpoint: an ignored, copied or oversized file, or a later edit. */
async function refuseToLoseWork(options: WorkspaceOptions, files: readonly Difference[]): Promise<void> {
  const removed = new Set(files.filter((file) => !file.after).map((file) => file.path));
  // Below a link that the move removes, a path leads to some other file, which is not touched.
  const touched = files.filter((file) => !foldersAbove(file.path).some((folder) => removed.has(folder)));
  const unrecorded: string[] = [];
  await inBatches(
    touched.map(({ path: file, before, after }) => async () => {
      const blob = await blobOnDisk(options.store.objects, pathOnDisk(options.directory, file));
      if (blob !== null && blob !== before?.id && blob !== after?.id) unrecorded.push(readablePath(file));
    }),
  );
  if (unrecorded.length === 0) return;
  const more =
    unrecorded.length > PATHS_IN_MESSAGE ? ` and ${unrecorded.length - PATHS_IN_MESSAGE} more` : '';
  throw new CountersignError(
    'CONFLICT',
    `This would overwrite what no checkpoint holds: ${unrecorded.sort().slice(0, PATHS_IN_MESSAGE).join(', ')}${more}. ` +
      `Nothing was changed. Move those files out of ${options.directory} or delete them, then try again.`,
  );
}

/** Has git write the new files, from a scratch index in which each is named by its step's number. */
async function stage(
  { stateDirectory }: WorkspaceOptions,
  server: ServerGit,
  prefix: string,
  files: readonly Difference[],
): Promise<void> {
  const staged = files.flatMap(({ after }, index) => (after ? [{ ...after, index }] : []));
  if (staged.length === 0) return;
  const git = server.in(stateDirectory, `${prefix}index`);
  const input = rawInput(staged.map(({ mode, id, index }) => `${mode} ${id}\t${index}`));
  await git.bytes(['update-index', '-z', '--index-info'], { input });
  await git.bytes(['checkout-index', '--all', `--prefix=${path.relative(stateDirectory, prefix)}`]);
  await inBatches(
    staged
      .filter(({ mode }) => mode !== '120000')
      .map(
        ({ index }) =>
          () =>
            sync(`${prefix}${index}`),
      ),
  );
}

async function sync(file: string): Promise<void> {
  const handle = await open(file);
  await handle.sync().finally(() => handle.close());
}

/** A submodule is an empty folder here, as after a plain clone. One that someone has filled stays. */
async function moveSubmoduleFolders(root: string, differences: readonly Difference[]): Promise<void> {
  for (const { path: folder, before, after } of differences) {
    const isAdded = after?.mode === GITLINK_MODE;
    if (!isAdded && !(before?.mode === GITLINK_MODE && after === null)) continue;
    const above = await Promise.all(
      foldersAbove(folder).map((name) => statIfPresent(pathOnDisk(root, name))),
    );
    if (above.some((stats) => stats && !stats.isDirectory())) continue;
    const onDisk = pathOnDisk(root, folder);
    await (isAdded ? mkdir(onDisk, { recursive: true }) : rmdir(onDisk)).catch(() => undefined);
  }
}
