export interface TreeRow<File> {
  readonly path: string;
  readonly name: string;
  readonly depth: number;
  /** Null on a folder. */
  readonly file: File | null;
  readonly open: boolean;
}

interface Folder<File> {
  readonly folders: Map<string, Folder<File>>;
  readonly files: { name: string; file: File }[];
}

const collator = new Intl.Collator('en', { numeric: true });

/** The tree's visible rows: folders first, and a chain of folders that hold nothing else as one row. */
export function toTreeRows<File extends { path: string }>(
  files: readonly File[],
  closed: ReadonlySet<string> = new Set(),
): TreeRow<File>[] {
  const root: Folder<File> = { folders: new Map(), files: [] };
  for (const file of files) {
    const names = file.path.split('/');
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const child = folder.folders.get(name) ?? { folders: new Map<string, Folder<File>>(), files: [] };
      folder.folders.set(name, child);
      folder = child;
    }
    folder.files.push({ name: names.at(-1) ?? file.path, file });
  }
  return listFolder(root, '', 0, closed);
}

export function inTreeOrder<File extends { path: string }>(files: readonly File[]): File[] {
  return toTreeRows(files).flatMap((row) => (row.file ? [row.file] : []));
}

function listFolder<File extends { path: string }>(
  folder: Folder<File>,
  prefix: string,
  depth: number,
  closed: ReadonlySet<string>,
): TreeRow<File>[] {
  const folders = [...folder.folders]
    .sort(([a], [b]) => collator.compare(a, b))
    .flatMap((entry) => {
      const [name, child] = joinChain(...entry);
      const path = `${prefix}${name}/`;
      const open = !closed.has(path);
      return [
        { path, name, depth, file: null, open },
        ...(open ? listFolder(child, path, depth + 1, closed) : []),
      ];
    });
  const files = folder.files
    .toSorted((a, b) => collator.compare(a.name, b.name))
    .map(({ name, file }) => ({ path: file.path, name, depth, file, open: false }));
  return [...folders, ...files];
}

function joinChain<File>(name: string, folder: Folder<File>): [string, Folder<File>] {
  const [only, another] = folder.folders;
  if (!only || another || folder.files.length > 0) return [name, folder];
  return joinChain(`${name}/${only[0]}`, only[1]);
}
