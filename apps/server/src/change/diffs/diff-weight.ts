import type { ChangedFile } from '@countersign/workspace';
import type { Diff } from './diffs.service';

/** What it costs to scan a file at all, in bytes that would take as long. */
const EACH_FILE = 5000;

const known = new WeakMap<readonly ChangedFile[], number>();

/** How much a scan of the diff has to read, for `runAside`. */
export async function weightOf({ store, files }: Diff): Promise<number> {
  const remembered = known.get(files);
  if (remembered !== undefined) return remembered;
  const blobs = files.flatMap(({ oldBlob, newBlob }) => [oldBlob ?? [], newBlob ?? []].flat());
  const weight = files.length * EACH_FILE + (await store.totalSize(blobs));
  known.set(files, weight);
  return weight;
}
