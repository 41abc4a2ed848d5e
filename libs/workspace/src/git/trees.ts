import type { Git } from './git';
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
