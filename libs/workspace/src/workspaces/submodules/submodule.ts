import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Store } from '../../git';
import { fetchInto } from '../../git/fetch';
import { mirroredRefs, mirroring } from '../../git/mirror';
import type { Source } from '../../git/source';
import { isRealFolder } from '../disk';
import type { GitFolder } from '../git-folder';
import { ServerGit } from '../server-git';
import { type Declaration, resolveUrl, submodulesOf } from './declarations';

/** Stands for the URL of a submodule that only a session has declared, which the server never contacts. */
const NO_REMOTE = '/dev/null';

interface Trusted {
  /** The commit that the base has. */
  readonly commit: string;
  readonly url: string | null;
  /** The user's own clone of it. */
  readonly clone: Source | null;
}

/** One submodule of a checkout. Its objects are in the store of the repository around it. */
export class Submodule {
  private readonly store: Store;
  private readonly key: string;

  private constructor(
    private readonly parent: ServerGit,
    readonly path: string,
    /** For the remote of its own `.git`. */
    readonly url: string | null,
    /** Null unless the base has it, from the same URL. */
    readonly trusted: Trusted | null,
    /** Whether the user's git is told to leave it empty. */
    readonly isSwitchedOff: boolean,
  ) {
    this.store = parent.place.store;
    this.key = createHash('sha256')
      .update(`${path}\0${trusted?.url ?? ''}`)
      .digest('hex')
      .slice(0, 16);
  }

  /** Returns the way to open the submodule at a path, given what the checkout declares of it. */
  static async opener(
    parent: ServerGit,
  ): Promise<(path: string, declared?: Declaration) => Promise<Submodule>> {
    const {
      source,
      conversion: { config },
    } = parent;
    const onBase = await submodulesOf(parent.place.store, parent.place.baseCommit);
    const own =
      source.url ?? config.get('remote.origin.url') ?? (await source.checkout()) ?? source.gitDirectory;
    const resolved = (url: string | undefined): string | null => (url ? resolveUrl(url, own ?? '') : null);
    return async (folder, declared) => {
      // By name too, since it may have been moved.
      const base = onBase.get(folder) ?? [...onBase.values()].find(({ name }) => name === declared?.name);
      if (!base || (declared && declared.url !== base.url))
        return new Submodule(parent, folder, resolved(declared?.url), null, false);
      const setting = `submodule.${base.name}`;
      const url = resolved(config.get(`${setting}.url`) ?? base.url);
      const clone = await source.submodule(base);
      const isSkipped = (config.get(`${setting}.update`) ?? base.update) === 'none' && clone === null;
      const isOff = isSkipped || !config.isOn(`${setting}.active`, true);
      return new Submodule(parent, folder, url, { commit: base.commit, url, clone }, isOff);
    };
  }

  get stateDirectory(): string {
    return path.join(this.parent.place.stateDirectory, 'submodules', this.key);
  }

  /** Whose settings apply to its files. */
  get source(): Source {
    const { trusted, parent, store } = this;
    return trusted?.clone ?? parent.source.other(store.directory, trusted?.url ?? NO_REMOTE);
  }

  /** The server's view of its files. Attributes and scripts are trusted only at the commit that the base has. */
  async open(root: string): Promise<ServerGit> {
    const { store, trusted, stateDirectory } = this;
    const isKnown = trusted !== null && (await store.isComplete(trusted.commit));
    const server = await ServerGit.open({
      store,
      stateDirectory,
      directory: path.join(root, this.path),
      baseCommit: isKnown ? trusted.commit : store.objects.emptyTree,
      source: this.source,
    });
    await server.create();
    return server;
  }

  /** Its branches and tags, as the user's clone has them now, or as they were last fetched. */
  async refs(): Promise<Map<string, string>> {
    if (this.trusted?.clone) await fetchInto(this.store, this.trusted.clone, [], mirroring(this.prefix));
    return mirroredRefs(this.store, this.prefix, false);
  }

  /** Brings a commit into the store from the user's clone, or else from the base's URL. False if neither has it. */
  async obtain(commit: string): Promise<boolean> {
    const { store, prefix } = this;
    if (await store.isComplete(commit)) return true;
    const { clone = null, url = null } = this.trusted ?? {};
    const fromUrl = [`+refs/heads/*:${prefix}/remotes/origin/*`, `+refs/tags/*:${prefix}/tags/*`];
    const places = [
      ...(clone ? [{ source: clone, refspecs: mirroring(prefix) }] : []),
      ...(url ? [{ source: { url, gitDirectory: null }, refspecs: fromUrl }] : []),
    ];
    for (const { source, refspecs } of places) {
      if ((await fetchInto(store, source, [], refspecs)).exitCode !== 0 && source !== clone) continue;
      await fetchInto(store, source, [], [`+${commit}:refs/submodules/commits/${commit}`]);
      if (await store.isComplete(commit)) return true;
    }
    return false;
  }

  /** Takes a commit or a tree from its clone in a workspace. False if that lacks part of it. */
  async adopt(own: GitFolder, id: string): Promise<boolean> {
    const { store } = this;
    const pack = ['pack-objects', '--quiet', '--revs', path.join(store.objects.directory, 'pack/pack')];
    // Its objects must be its own: a link or an alternate could lead to any repository on this machine.
    const borrowsFrom = (await own.peek('objects/info/alternates')).split('\n').filter(Boolean);
    if (
      !(await isRealFolder(own.directory, 'objects/pack')) ||
      borrowsFrom.some((one) => one !== store.objects.directory)
    )
      return false;
    return (await store.git.attempt(pack, { ...own.borrowed, input: `${id}\n` })).exitCode === 0;
  }

  private get prefix(): string {
    return `refs/submodules/${this.key}`;
  }
}
