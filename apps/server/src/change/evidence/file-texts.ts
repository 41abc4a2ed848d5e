import type { ChangedFile, Store } from '@countersign/workspace';
import type { Diff } from '../diffs/diffs.service';

type Sides = Pick<ChangedFile, 'oldBlob' | 'oldMode' | 'newBlob' | 'newMode'>;

interface Versions {
  before: string | null;
  after: string | null;
}

/** A side that the file lacks is null, and so is a submodule's. */
export async function versionsOf(
  store: Store,
  { oldBlob, oldMode, newBlob, newMode }: Sides,
): Promise<Versions> {
  const read = async (blob: string | null, mode: string | null): Promise<string | null> =>
    blob === null || mode === '160000' ? null : textOf(store, blob);
  return { before: await read(oldBlob, oldMode), after: await read(newBlob, newMode) };
}

/** What stood and stands at one path. To its two paths, a rename is a deletion and an addition. */
export function sidesOf(path: string, { files }: Diff): Sides {
  const now = files.find((file) => file.path === path);
  const old = now?.oldPath === null ? now : files.find((file) => file.oldPath === path);
  return {
    oldBlob: old?.oldBlob ?? null,
    oldMode: old?.oldMode ?? null,
    newBlob: now?.newBlob ?? null,
    newMode: now?.newMode ?? null,
  };
}

export async function textOf(store: Store, blob: string): Promise<string> {
  return (await store.objects.read([blob])).get(blob)?.toString() ?? '';
}
