import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { resolveInside, type Store } from '@countersign/workspace';

/** In order of precedence. */
const PROJECT_ROOTS = ['.countersign/skills', '.agents/skills', '.claude/skills'];

export interface SkillFolder {
  /** From the project's folder, or absolute when it is in the data folder. */
  location: string;
  /** All that it holds, from the folder. */
  files: string[];
  read(file: string): Promise<Buffer>;
}

/** They come from git's objects, so an agent cannot change the skill that judges it. */
export async function foldersInCommit(
  store: Store,
  commit: string,
  subdirectory: string,
): Promise<SkillFolder[]> {
  const roots = PROJECT_ROOTS.map((root) => path.posix.join(subdirectory, root));
  const paths = await store.git.fields([
    '--literal-pathspecs',
    'ls-tree',
    '-rz',
    '--name-only',
    commit,
    '--',
    ...roots,
  ]);
  return roots.flatMap((root) => {
    const names = below(root, paths).map((file) => file.replace(/\/.*/s, ''));
    return [...new Set(names)].map((name) => ({
      location: path.posix.relative(subdirectory, `${root}/${name}`),
      files: below(`${root}/${name}`, paths),
      read: (file: string) => store.git.bytes(['cat-file', 'blob', `${commit}:${root}/${name}/${file}`]),
    }));
  });
}

export async function foldersOnDisk(root: string): Promise<SkillFolder[]> {
  const names = await readdir(root).catch(() => []);
  return Promise.all(
    names.toSorted().map(async (name) => {
      const location = path.join(root, name);
      const entries = await readdir(location, { recursive: true, withFileTypes: true }).catch(() => []);
      const files = entries
        .filter((entry) => !entry.isDirectory())
        .map((entry) => path.relative(location, path.join(entry.parentPath, entry.name)))
        .filter((file) => !file.startsWith('.git/'));
      return { location, files, read: async (file: string) => readFile(await resolveInside(location, file)) };
    }),
  );
}

function below(folder: string, paths: readonly string[]): string[] {
  return paths.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));
}
