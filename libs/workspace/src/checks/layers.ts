import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { clearWay, copyExactly, isPlainlyAt } from '../files/copy';
import { diskUsage, removeAll } from '../files/folders';
import { makeParents } from './files';
import type { TrackedPaths } from './setup-manifest';

/** Of each kind. Lockfiles in use are few, and a tree's layer serves only until its checks have run. */
const MOST_KEPT = 4;
const DRAFT = 'draft-';
const CONTENTS_FILE = 'layer.json';

const contentsSchema = z.object({
  id: z.string(),
  made: z.array(z.string()),
  removed: z.array(z.string()),
  scripted: z.array(z.string()),
  hasReadBranches: z.boolean().optional(),
});

/** The topmost paths that a setup made and removed, and the installed packages with a script of their own. */
export type LayerContents = Omit<z.output<typeof contentsSchema>, 'id'>;

type LayerKind = 'dependencies' | 'tree';

/** What one run of setup left, in a checkout and in HOME. It is never written to once it is made. */
export interface Layer extends LayerContents {
  /** Another one each time that it is made. */
  readonly id: string;
  readonly files: string;
  readonly home: string;
}

/** Fills the folders of a new layer. `draft` is scratch space beside them. */
type Make = (folders: { files: string; home: string; draft: string }) => Promise<LayerContents>;

/** Gives a layer, which is made unless it is there. Whoever asks for it meanwhile waits. */
export type Obtain = (kind: LayerKind, key: string, make: Make, signal?: AbortSignal) => Promise<Layer>;

/** One project's layers. */
export class Layers {
  private readonly users = new Map<string, number>();
  private readonly making = new Map<string, Promise<unknown>>();

  constructor(private readonly directory: string) {}

  /** The layers that `work` obtains stay until it has ended. */
  async using<T>(work: (obtain: Obtain) => Promise<T>): Promise<T> {
    const names: string[] = [];
    try {
      return await work((kind, key, make, signal) => {
        const name = `${kind}-${key}`;
        names.push(name);
        this.users.set(name, (this.users.get(name) ?? 0) + 1);
        return this.obtain(name, make, signal);
      });
    } finally {
      for (const name of names) {
        const left = (this.users.get(name) ?? 1) - 1;
        if (left > 0) this.users.set(name, left);
        else this.users.delete(name);
      }
    }
  }

  async idleBytes(): Promise<number> {
    const idle = (await this.names()).filter((name) => !this.users.has(name));
    return idle.length === 0 ? 0 : diskUsage(idle.map((name) => join(this.directory, name)));
  }

  async discardIdle(): Promise<void> {
    for (const name of await this.names()) await this.discard(name);
  }

  private async obtain(name: string, make: Make, signal: AbortSignal | undefined): Promise<Layer> {
    while (this.making.has(name)) {
      signal?.throwIfAborted();
      await untilAborted(this.making.get(name), signal);
    }
    const obtained = this.read(name).catch(() => this.make(name, make));
    await this.exclusively(name, obtained);
    return obtained;
  }

  private async exclusively(name: string, work: Promise<unknown>): Promise<void> {
    const ended = Promise.allSettled([work]).then(() => this.making.delete(name));
    this.making.set(name, ended);
    await ended;
  }

  /** Rejects when it is missing or damaged. */
  private async read(name: string): Promise<Layer> {
    const folder = join(this.directory, name);
    const contents = contentsSchema.parse(JSON.parse(await readFile(join(folder, CONTENTS_FILE), 'utf8')));
    await utimes(folder, new Date(), new Date());
    return { ...contents, files: join(folder, 'files'), home: join(folder, 'home') };
  }

  private async make(name: string, make: Make): Promise<Layer> {
    await mkdir(this.directory, { recursive: true });
    const draft = await mkdtemp(join(this.directory, DRAFT));
    const own = posix.basename(draft);
    this.users.set(own, 1);
    try {
      const folder = join(draft, 'layer');
      await mkdir(join(folder, 'files'), { recursive: true });
      const contents = await make({ files: join(folder, 'files'), home: join(folder, 'home'), draft });
      await writeFile(join(folder, CONTENTS_FILE), JSON.stringify({ ...contents, id: randomUUID() }));
      await removeAll(join(this.directory, name));
      await rename(folder, join(this.directory, name));
    } finally {
      await removeAll(draft);
      this.users.delete(own);
    }
    await this.evict();
    return this.read(name);
  }

  /** The least recently used, and the drafts that a crash has left. */
  private async evict(): Promise<void> {
    const usedAt = (name: string): Promise<number> =>
      stat(join(this.directory, name)).then(
        ({ mtimeMs }) => mtimeMs,
        () => 0,
      );
    const all = await Promise.all(
      (await this.names()).map(async (name) => ({ name, at: await usedAt(name) })),
    );
    const newestFirst = all.sort((one, other) => other.at - one.at).map(({ name }) => name);
    for (const [kind, names] of Map.groupBy(newestFirst, (name) => `${name.split('-')[0] ?? ''}-`)) {
      for (const name of names.slice(kind === DRAFT ? 0 : MOST_KEPT)) await this.discard(name);
    }
  }

  private async discard(name: string): Promise<void> {
    if (this.users.has(name) || this.making.has(name)) return;
    const folder = join(this.directory, name);
    // Its list goes first, so that half a layer never passes for a whole one.
    await this.exclusively(
      name,
      removeAll(join(folder, CONTENTS_FILE)).then(() => removeAll(folder)),
    );
  }

  private names(): Promise<string[]> {
    return readdir(this.directory).catch(() => []);
  }
}

/** Copies paths of a layer into a checkout. Tracked files stay as they are. False when one stood in the way. */
export async function placeLayer(
  layer: Layer,
  root: string,
  tracked: TrackedPaths,
  paths = layer.made,
  copy = async (path: string) => copyExactly(join(layer.files, path), await clearWay(root, path)),
): Promise<boolean> {
  let isWhole = true;
  for (const path of paths) {
    if (!(await isPlainlyAt(layer.files, path, 'any'))) continue;
    if (tracked.folders.has(path) && (await isPlainlyAt(layer.files, path, 'folder'))) {
      const children = (await readdir(join(layer.files, path))).map((name) => posix.join(path, name));
      isWhole = (await placeLayer(layer, root, tracked, children, copy)) && isWhole;
    } else if (
      tracked.files.has(path) ||
      tracked.folders.has(path) ||
      (await makeParents(root, path)) !== null
    ) {
      isWhole = false;
    } else await copy(path);
  }
  return isWhole;
}

function untilAborted(work: Promise<unknown> | undefined, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      signal?.removeEventListener('abort', done);
      resolve();
    };
    signal?.addEventListener('abort', done);
    void work?.then(done);
  });
}
