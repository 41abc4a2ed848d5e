import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { constants, createWriteStream, existsSync } from 'node:fs';
import { copyFile, link, mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { statIfPresent } from '../files/if-present';
import { baseRef } from './fetch';
import { missingObject } from './objects';
import type { Source } from './source';
import type { Store } from './store';

const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:ext-.+\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;
const POINTER_BYTES = { least: 126, most: 400 };
const CARRIED = /^(\w+) lfs-([0-9a-f]{64})$/gm;

interface Pointer {
  readonly oid: string;
  readonly size: number;
}

/**
 * The objects of Git LFS. Those that a session makes are blobs in the store, held by an extra parent of the
 * checkpoint, and so they are synced, sent, backed up and erased with it. The folder that git-lfs uses is a cache.
 */
export class LargeFiles {
  readonly directory: string;

  constructor(private readonly store: Store) {
    this.directory = path.join(store.directory, 'lfs');
  }

  async isSetUp(): Promise<boolean> {
    return (await this.store.source.config()).namesIn('filter', 'clean', 'process').includes('lfs');
  }

  /** A commit that holds the objects which `tree` adds to the `known` commits. None when it adds none. */
  async carriers(tree: string, known: readonly string[]): Promise<string[]> {
    if (!existsSync(path.join(this.directory, 'objects'))) return [];
    const { git } = this.store;
    const added = await this.pointersIn([tree, ...known.map((commit) => `^${commit}^{tree}`)]);
    const oids = added.map(({ oid }) => oid).filter((oid) => existsSync(fileIn(this.directory, oid)));
    if (oids.length === 0) return [];
    const input = oids.map((oid) => `${fileIn('lfs', oid)}\n`).join('');
    const blobs = (await git.text(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input })).split(
      '\n',
    );
    const entries = oids.map((oid, index) => `100644 blob ${blobs[index] ?? ''}\tlfs-${oid}\n`).join('');
    const held = await git.text(['mktree'], { input: entries });
    return [await this.store.commitTree({ tree: held, parents: [], message: 'Git LFS objects' })];
  }

  /**
   * Brings the objects that the revisions name into the cache, from the user's repository or from a checkpoint,
   * and gives those that it has then. git-lfs downloads any other when it needs it.
   */
  async gather(revisions: readonly string[], source: Source = this.store.source): Promise<string[]> {
    const pointers = await this.pointersIn(revisions);
    const storage = await source.lfsStorage();
    let carried: Map<string, string> | undefined;
    const gathered: string[] = [];
    for (const { oid, size } of pointers) {
      const file = fileIn(this.directory, oid);
      if (!(await hasSize(file, size))) {
        if (storage !== null && (await hasSize(fileIn(storage, oid), size)))
          await share(fileIn(storage, oid), file);
        else {
          const blob = (carried ??= await this.carried()).get(oid);
          if (blob === undefined) continue;
          await place(file, (draft) => this.writeBlob(blob, draft));
        }
      }
      gathered.push(oid);
    }
    return gathered;
  }

  /** What a blob points to. Null if it is no pointer, or its object is not on this machine. */
  async read(blob: string): Promise<Buffer | null> {
    const [oid] = await this.gather([blob]);
    return oid === undefined ? null : readFile(fileIn(this.directory, oid));
  }

  /** The objects that a commit adds to the bases, as far as they can be had without a download. */
  async addedBy(commit: string): Promise<string[]> {
    if (!(await this.isSetUp())) return [];
    const bases = await this.store.git.text(['for-each-ref', '--format=^%(objectname)', baseRef('*')]);
    return this.gather([commit, ...bases.split('\n')]);
  }

  /** Gives the user's git-lfs the objects that a commit adds. */
  async handOver(commit: string): Promise<void> {
    const storage = await this.store.source.lfsStorage();
    if (storage === null || storage === this.directory) return;
    for (const oid of await this.addedBy(commit)) {
      const file = fileIn(storage, oid);
      if (!existsSync(file)) await share(fileIn(this.directory, oid), file);
    }
  }

  /** What each of these objects points to, if it is a pointer. */
  async pointersAmong(ids: readonly string[]): Promise<Map<string, Pointer>> {
    const { git, objects } = this.store;
    const listing = await git.text(['cat-file', '--batch-check', '--buffer'], { input: ids.join('\n') });
    const candidates = [...listing.matchAll(/^(\w+) blob (\d+)$/gm)]
      .filter(([, , size]) => Number(size) >= POINTER_BYTES.least && Number(size) <= POINTER_BYTES.most)
      .map(([, id = '']) => id);
    const pointers = new Map<string, Pointer>();
    for (const [blob, content] of await objects.read(candidates)) {
      const [, oid, size] = POINTER.exec(content.toString('latin1')) ?? [];
      if (oid) pointers.set(blob, { oid, size: Number(size) });
    }
    return pointers;
  }

  private async pointersIn(revisions: readonly string[]): Promise<Pointer[]> {
    const ids = await this.store.git.text(['rev-list', '--objects', '--no-object-names', '--stdin'], {
      input: `${revisions.join('\n')}\n`,
    });
    const pointers = [...(await this.pointersAmong(ids.split('\n'))).values()];
    return [...new Map(pointers.map((pointer) => [pointer.oid, pointer])).values()];
  }

  /** The blob of each object that some checkpoint holds. */
  private async carried(): Promise<Map<string, string>> {
    const carriers = ['--max-parents=0', '--all', '--not', `--glob=${baseRef('*')}`];
    const listing = await this.store.git.text(['rev-list', '--objects', '--missing=allow-any', ...carriers]);
    return new Map([...listing.matchAll(CARRIED)].map(([, blob = '', oid = '']) => [oid, blob]));
  }

  private async writeBlob(blob: string, file: string): Promise<void> {
    const child = this.store.git.spawn(['cat-file', 'blob', blob]);
    child.stdin.end();
    const [[exitCode]] = await Promise.all([
      once(child, 'close') as Promise<[number | null]>,
      pipeline(child.stdout, createWriteStream(file)),
    ]);
    if (exitCode !== 0) throw missingObject(blob);
  }
}

function fileIn(storage: string, oid: string): string {
  return path.join(storage, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

async function hasSize(file: string, size: number): Promise<boolean> {
  return (await statIfPresent(file))?.size === size;
}

/** An object never changes, so on one file system a link will do. */
function share(from: string, to: string): Promise<void> {
  return place(to, (draft) =>
    link(from, draft).catch(() => copyFile(from, draft, constants.COPYFILE_FICLONE)),
  );
}

async function place(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}-${randomUUID()}`;
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await write(draft);
    const handle = await open(draft);
    await handle.sync().finally(() => handle.close());
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
