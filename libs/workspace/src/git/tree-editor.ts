import { CountersignError } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import type { GitObject, ObjectDatabase } from './objects';
import { type RawPath, readablePath } from './raw-path';
import { GITLINK_MODE } from './types';

export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

/** What each path should hold; null removes the file. */
export type TreeEdits = ReadonlyMap<RawPath, TreeEntry | null>;

type Entries = Map<RawPath, TreeEntry>;

const FOLDER_MODE = '40000';
const CACHE_BYTES = 8_000_000;

/** Derives one tree from another, reading only the folders above the edited paths. */
export class TreeEditor {
  // An edit usually starts from the trees that the one before it made, and then needs no process at all.
  private readonly cache = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (content) => content.length + 1,
  });

  constructor(private readonly objects: ObjectDatabase) {}

  /** Returns the new tree's id and the objects that the caller has yet to write. */
  async edit(tree: string, edits: TreeEdits): Promise<{ tree: string; created: GitObject[] }> {
    const root = planFolders(edits);
    for (const { prefix, children, files, entries } of await this.loadAll(root, tree)) {
      for (const name of [...children.keys(), ...files.keys()]) {
        if (entries.get(name)?.mode === GITLINK_MODE) throw insideSubmodule(prefix + name);
      }
    }
    const created: GitObject[] = [];
    return { tree: this.rebuild(root, created), created };
  }

  /** The entries of those paths that the tree has. */
  async find(tree: string, paths: readonly RawPath[]): Promise<Map<RawPath, TreeEntry>> {
    const root = planFolders(new Map(paths.map((path) => [path, null])));
    const found = new Map<RawPath, TreeEntry>();
    for (const { prefix, files, entries } of await this.loadAll(root, tree)) {
      for (const name of files.keys()) {
        const entry = entries.get(name);
        if (entry) found.set(prefix + name, entry);
      }
    }
    return found;
  }

  private async loadAll(root: Folder, tree: string): Promise<Folder[]> {
    root.id = tree;
    const levels: Folder[][] = [];
    for (
      let level = [root];
      level.length > 0;
      level = level.flatMap((folder) => [...folder.children.values()])
    ) {
      await this.load(level);
      levels.push(level);
    }
    return levels.flat();
  }

  private async load(folders: readonly Folder[]): Promise<void> {
    const contents = new Map(
      folders.map(({ id }) => [id, id === undefined ? undefined : this.cache.get(id)]),
    );
    const missing = [...contents].flatMap(([id, content]) => (id !== undefined && !content ? [id] : []));
    for (const [id, content] of await this.objects.read(missing)) {
      contents.set(id, content);
      this.cache.set(id, Buffer.from(content));
    }
    for (const folder of folders) {
      const content = contents.get(folder.id);
      if (content) folder.entries = parseTree(content, this.objects.format === 'sha1' ? 20 : 32);
      for (const [name, child] of folder.children) {
        const entry = folder.entries.get(name);
        if (entry?.mode === FOLDER_MODE) child.id = entry.id;
      }
    }
  }

  private rebuild({ entries, children, files }: Folder, created: GitObject[]): string {
    for (const [name, child] of children) {
      const id = this.rebuild(child, created);
      if (child.entries.size > 0) entries.set(name, { mode: FOLDER_MODE, id });
      else if (child.id !== undefined) entries.delete(name);
    }
    for (const [name, file] of files) {
      if (file) entries.set(name, file);
      else if (entries.get(name)?.mode !== FOLDER_MODE) entries.delete(name);
    }
    const content = serializeTree(entries);
    const tree = this.objects.identify('tree', content);
    this.cache.set(tree.id, content);
    created.push(tree);
    return tree.id;
  }
}

class Folder {
  /** The tree that it had before the edits, if any. */
  id: string | undefined;
  entries: Entries = new Map();
  readonly children = new Map<RawPath, Folder>();
  readonly files = new Map<RawPath, TreeEntry | null>();

  constructor(readonly prefix: RawPath) {}
}

function planFolders(edits: TreeEdits): Folder {
  const root = new Folder('');
  for (const [path, entry] of edits) {
    let folder = root;
    for (const name of path.split('/').slice(0, -1)) {
      const child = folder.children.get(name) ?? new Folder(`${folder.prefix}${name}/`);
      folder.children.set(name, child);
      folder = child;
    }
    folder.files.set(path.slice(folder.prefix.length), entry);
  }
  return root;
}

function parseTree(content: Buffer, idBytes: number): Entries {
  const entries: Entries = new Map();
  for (let start = 0; start < content.length;) {
    const space = content.indexOf(0x20, start);
    const nul = content.indexOf(0, space);
    // Some old tools padded modes with a zero.
    const mode = content.toString('latin1', start, space).replace(/^0/, '');
    start = nul + 1 + idBytes;
    entries.set(content.toString('latin1', space + 1, nul), {
      mode,
      id: content.toString('hex', nul + 1, start),
    });
  }
  return entries;
}

/** Git sorts by bytes, and a folder as if its name ended in a slash. */
function serializeTree(entries: Entries): Buffer {
  const records = [...entries]
    .map(([name, { mode, id }]) => ({ key: mode === FOLDER_MODE ? `${name}/` : name, name, mode, id }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name, mode, id }) => `${mode} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`);
  return Buffer.from(records.join(''), 'latin1');
}

function insideSubmodule(path: RawPath): CountersignError {
  return new CountersignError(
    'BAD_INPUT',
    `${readablePath(path)} is a submodule. To change its files, add its own repository as a project. To move it to another commit, use git.`,
  );
}
