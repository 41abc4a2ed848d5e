import type { ChangedFile, Store } from '../git';
import { ENCRYPTS, type FilteredFile, filteredFiles } from './filtered-files';

interface Change {
  readonly store: Store;
  readonly baseCommit: string;
  readonly fromTree: string;
  readonly toTree: string;
  readonly files: readonly ChangedFile[];
}

/** A changed file as a checkout has it. */
export interface ConvertedEdit {
  readonly path: string;
  readonly filter: string;
  readonly before: Uint8Array | null;
  readonly after: Uint8Array;
}

/** The edits that the stored bytes do not show, but that anyone with a clone can read. One at a time, as they can be large. */
export async function* convertedEdits(change: Change): AsyncGenerator<ConvertedEdit> {
  yield* inLargeFiles(change);
  yield* await inFilteredFiles(change);
}

async function* inLargeFiles({ store: { lfs }, files }: Change): AsyncGenerator<ConvertedEdit> {
  const edited = files.filter(({ oldBlob, newBlob }) => newBlob !== oldBlob);
  if (edited.length === 0 || !(await lfs.isSetUp())) return;
  const blobs = edited.flatMap((file) => [file.oldBlob, file.newBlob]);
  const pointers = await lfs.pointersAmong(blobs.filter((blob) => blob !== null));
  const read = async (blob: string | null): Promise<Buffer | null> =>
    blob !== null && pointers.has(blob) ? lfs.read(blob) : null;
  for (const { path, oldBlob, newBlob } of edited) {
    const after = await read(newBlob);
    if (after) yield { path, filter: 'lfs', before: await read(oldBlob), after };
  }
}

async function inFilteredFiles({
  store,
  baseCommit,
  fromTree,
  toTree,
  files,
}: Change): Promise<ConvertedEdit[]> {
  const isWanted = ({ filter }: FilteredFile): boolean => !ENCRYPTS.test(filter);
  const edited = await filteredFiles(store, { baseCommit, from: fromTree, to: toTree, isWanted });
  if (edited.length === 0) return [];
  const replaced = await filteredFiles(store, { baseCommit, from: toTree, to: fromTree, isWanted });
  const old = new Map(replaced.map(({ path, content }) => [path, content]));
  const oldPaths = new Map(files.map(({ path, oldPath }) => [path, oldPath]));
  return edited.map(({ path, filter, content }) => ({
    path,
    filter,
    before: old.get(oldPaths.get(path) ?? path) ?? null,
    after: content,
  }));
}
