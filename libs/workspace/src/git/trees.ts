import type { Git } from './git';
import { rawFields, type RawPath } from './raw-path';
import type { TreeEntry } from './tree-editor';
import type { TreeFile } from './types';

/** Every file of a tree, gitlinks included; or only what the literal `paths` name. */
export async function listTree(git: Git, treeish: string, paths?: readonly string[]): Promise<TreeFile[]> {
  const selection = paths ? ['--', treeish, ...paths] : ['-r', '--', treeish];
  const records = await git.fields(['--literal-pathspecs', 'ls-tree', '-z', ...selection]);
  return records.map((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', , blob = ''] = record.slice(0, tab).split(' ');
    return { path: record.slice(tab + 1), mode, blob };
  });
}

/** Files and links have a blob to read; folders and gitlinks do not. */
export function hasContent({ mode }: TreeFile): boolean {
  return mode.startsWith('10') || mode === '120000';
}

/** A path from the root with no empty, `.` or `..` part: the only kind that a tree can hold. */
export function isTreePath(path: string): boolean {
  return !path.includes('\0') && path.split('/').every((part) => !['', '.', '..'].includes(part));
}

export interface Difference {
  readonly path: RawPath;
  readonly before: TreeEntry | null;
  readonly after: TreeEntry | null;
}

/** Path by path, with no renames. */
export async function differences(
  git: Git,
  from: string,
  to: string,
  patterns: readonly string[] = [],
): Promise<Difference[]> {
  const options = ['-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
  return parseDifferences(await git.bytes(['diff-tree', ...options, from, to, '--', ...patterns]));
}

/** Reads what `-z --raw --no-renames` prints. */
export function parseDifferences(output: Buffer): Difference[] {
  const entry = (mode = '', id = ''): TreeEntry | null => (/^0+$/.test(mode) ? null : { mode, id });
  const fields = rawFields(output);
  const found: Difference[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [record = '', path = ''] = fields.slice(index, index + 2);
    const [oldMode, newMode, oldId, newId] = record.slice(1).split(' ');
    found.push({ path, before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return found;
}
