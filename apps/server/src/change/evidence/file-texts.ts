import type { ChangedFile, Store } from '@countersign/workspace';

export type Sides = Pick<ChangedFile, 'oldBlob' | 'oldMode' | 'newBlob' | 'newMode'>;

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

export async function textOf(store: Store, blob: string): Promise<string> {
  return (await store.objects.read([blob])).get(blob)?.toString() ?? '';
}
