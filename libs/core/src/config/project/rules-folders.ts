/** In order of precedence. */
export const RULES_FILES: readonly string[] = ['countersign.yml', 'countersign.yaml'];

/** The nearest of `folders` that is `path` or lies above it. The repository's root is ''. */
export function nearestFolder(folders: ReadonlySet<string>, path: string): string | undefined {
  for (let folder = path; ; folder = folder.slice(0, Math.max(folder.lastIndexOf('/'), 0))) {
    if (folders.has(folder)) return folder;
    if (folder === '') return undefined;
  }
}
