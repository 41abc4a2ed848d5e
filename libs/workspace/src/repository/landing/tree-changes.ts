import type { Git } from '../../git';

export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

export interface TreeChange {
  readonly path: string;
  readonly before: TreeEntry | null;
  readonly after: TreeEntry | null;
}

export function isSubmodule(entry: TreeEntry | null): boolean {
  return entry?.mode === '160000';
}

export async function treeChanges(git: Git, from: string, to: string): Promise<TreeChange[]> {
  const fields = await git.fields([
    'diff-tree',
    '-r',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
    from,
    to,
  ]);
  const entry = (mode = '', id = ''): TreeEntry | null => (mode === '000000' ? null : { mode, id });
  const changes: TreeChange[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, newMode, oldId, newId] = (fields[index] ?? '').slice(1).split(' ');
    changes.push({
      path: fields[index + 1] ?? '',
      before: entry(oldMode, oldId),
      after: entry(newMode, newId),
    });
  }
  return changes;
}

/** The paths at which the index differs from a commit. */
export function stagedPaths(git: Git, commit: string): Promise<string[]> {
  return git.fields([
    'diff-index',
    '--cached',
    '--name-only',
    '-z',
    '--ignore-submodules=none',
    commit,
    '--',
  ]);
}

/** The paths at which files differ from the index in content or mode. A newer time alone does not count. */
export async function unstagedPaths(git: Git): Promise<string[]> {
  await git.text(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']);
  return git.fields(['diff-files', '--name-only', '-z', '--ignore-submodules=all']);
}
