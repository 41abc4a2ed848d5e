import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { fetchInto } from './fetch';
import { stampOf } from './source';
import type { Store } from './store';

const PREFIX = 'refs/mirror';
const KINDS = ['heads', 'tags', 'remotes'] as const;
const OF_A_SESSION = /^refs\/(heads|remotes\/[^/]+)\/countersign\//;
const REMOTE_MS = 60_000;

/** The refspecs that copy a repository's branches, tags and remote branches to below `prefix`. */
export function mirroring(prefix: string): string[] {
  return KINDS.map((kind) => `+refs/${kind}/*:${prefix}/${kind}/*`);
}

/** The refs below `prefix`, under the names that a clone has for them. A URL's branches are `origin`'s too. */
export async function mirroredRefs(
  store: Store,
  prefix: string,
  isUrl: boolean,
): Promise<Map<string, string>> {
  const listing = await store.git.text(['for-each-ref', '--format=%(objectname) %(refname)', prefix]);
  const refs = new Map<string, string>();
  for (const [, id = '', mirrored = ''] of listing.matchAll(/^(\w+) (.+)$/gm)) {
    const ref = `refs${mirrored.slice(prefix.length)}`;
    refs.set(ref, id);
    if (isUrl) refs.set(ref.replace(/^refs\/heads\//, 'refs/remotes/origin/'), id);
  }
  return refs;
}

/** The source's branches, tags and remote branches, with their history in the store. It is a cache. */
export class Mirror {
  private readonly turn = new Mutex();
  /** What the source said when it was last copied. */
  private copied: { listing: string; at: number; refs: Map<string, string> } | undefined;
  private readonly listings = new Map<string, { stamp: string; refs: Promise<Map<string, string>> }>();

  constructor(private readonly store: Store) {}

  /** A folder's as they are now, and a URL's as last copied. The usual answer costs no process. */
  present(...kinds: (typeof KINDS)[number][]): Promise<Map<string, string>> {
    const { url, gitDirectory } = this.store.source;
    const isFolder = url === null && gitDirectory !== null;
    const stamp = isFolder ? stampOf(placesOf(gitDirectory, kinds)) : `${this.copied?.at ?? 0}`;
    const key = kinds.join();
    const known = this.listings.get(key);
    if (known?.stamp === stamp) return known.refs;
    const refs = this.list(kinds);
    this.listings.set(key, { stamp, refs });
    refs.catch(() => this.listings.delete(key));
    return refs;
  }

  /** As the source has them now. When it cannot be read, or is a URL that we may not wait for, as it last had them. */
  refs({ asksRemote }: { asksRemote: boolean }): Promise<Map<string, string>> {
    const { store } = this;
    const { url, git } = store.source;
    if (!git || (url !== null && !asksRemote)) return mirroredRefs(store, PREFIX, url !== null);
    return this.turn.runExclusive(async () => {
      const listing = url ?? (await git.attempt(['show-ref'])).stdout.toString();
      const { copied } = this;
      const isOld = url !== null && performance.now() - (copied?.at ?? 0) > REMOTE_MS;
      if (copied?.listing === listing && !isOld) return copied.refs;
      // Other sessions' work must not reach a check, or outlast their deletion.
      const remotes = (await store.source.config()).namesIn('remote', 'url').map((name) => `remotes/${name}`);
      const own = ['heads', ...remotes].map((folder) => `^refs/${folder}/countersign/*`);
      const { exitCode } = await fetchInto(store, store.source, ['--prune'], [...mirroring(PREFIX), ...own]);
      const refs = await mirroredRefs(store, PREFIX, url !== null);
      this.copied = exitCode === 0 ? { listing, at: performance.now(), refs } : undefined;
      return refs;
    });
  }

  private async list(kinds: readonly string[]): Promise<Map<string, string>> {
    const { url, git } = this.store.source;
    const [holder, prefix] = git && url === null ? [git, 'refs'] : [this.store.git, PREFIX];
    const format = `--format=%(objectname) %(refname:lstrip=${prefix.split('/').length})`;
    const listing = await holder.text(['for-each-ref', format, ...kinds.map((kind) => `${prefix}/${kind}`)]);
    const refs = [...listing.matchAll(/^(\w+) (.+)$/gm)].map(
      ([, id = '', ref = '']) => [`refs/${ref}`, id] as const,
    );
    return new Map(refs.filter(([ref]) => !OF_A_SESSION.test(ref)));
  }
}

/** Git writes a ref by renaming, which changes the folder that holds it. */
function placesOf(gitDirectory: string, kinds: readonly string[]): string[] {
  const folders = kinds.map((kind) => path.join(gitDirectory, 'refs', kind));
  const entries = folders
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }));
  return [
    ...['packed-refs', 'reftable/tables.list'].map((name) => path.join(gitDirectory, name)),
    ...folders,
    ...entries
      .filter((entry) => entry.isDirectory())
      .map(({ parentPath, name }) => path.join(parentPath, name)),
  ];
}
