import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { nullWhenMissing } from '../files/if-present';
import type { Store } from '../git';

const LOOSE = /^[0-9a-f]{2}\/[0-9a-f]{38,62}$/;
const PACK = /^pack\/pack-[0-9a-f]+\.pack$/;
/** What git, or we, write before it has its name. */
const DRAFT = /(?:^|\/)(?:tmp_|\.tmp-)/;

export interface ObjectFiles {
  /** Paths by id. */
  loose: Map<string, string>;
  packs: string[];
  drafts: string[];
}

export async function objectFiles({ objects: { directory } }: Store): Promise<ObjectFiles> {
  const names: string[] = [];
  for (const top of await readdir(directory)) {
    // Git removes a folder once its objects are packed.
    const inner = DRAFT.test(top) ? null : await readdir(path.join(directory, top)).catch(nullWhenMissing);
    for (const name of inner ?? ['']) names.push(path.join(top, name));
  }
  const paths = (kind: RegExp): string[] =>
    names.filter((name) => kind.test(name)).map((name) => path.join(directory, name));
  const idOf = (file: string): string => path.relative(directory, file).replace('/', '');
  return {
    loose: new Map(paths(LOOSE).map((file) => [idOf(file), file])),
    packs: paths(PACK),
    drafts: paths(DRAFT),
  };
}

/** The pack's index comes first: without it, git no longer looks at the rest. */
export function filesOfPack(pack: string): string[] {
  return ['idx', 'pack', 'rev', 'bitmap', 'promisor', 'keep'].map((kind) => pack.replace(/pack$/, kind));
}

/** None when the index cannot be read. */
export async function idsInPack(store: Store, pack: string): Promise<string[]> {
  const input = await readFile(pack.replace(/pack$/, 'idx')).catch(nullWhenMissing);
  const args = ['show-index', `--object-format=${store.objects.format}`];
  const { stdout } = await store.git.attempt(args, { input: input ?? '' });
  return stdout.toString().match(/\b[0-9a-f]{40,64}\b/g) ?? [];
}

export function asLines(items: Iterable<string>): string {
  return Array.from(items, (item) => `${item}\n`).join('');
}
