import { Mutex } from 'async-mutex';
import { fetchInto } from './fetch';
import type { Store } from './store';

const PREFIX = 'refs/mirror';
const KINDS = ['heads', 'tags', 'remotes'];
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

  constructor(private readonly store: Store) {}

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
}
