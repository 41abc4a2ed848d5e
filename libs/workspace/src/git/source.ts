import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { readOrNull } from '../repository/files';
import { remoteGit } from '../repository/user-git';
import type { Git } from './git';
import { isTreePath } from './trees';
import { type ConfigEntry, parseSetting, UserConfig } from './user-config';

/** Only an included file that did not exist before can change unnoticed, and for no longer than this. */
const TRUSTED_MS = 60_000;
const SYSTEM_ATTRIBUTES = '/etc/gitattributes';
/** What `git lfs install` sets. A project that is a URL has no clone in which someone could have run that. */
const LFS: ConfigEntry[] = Object.entries({
  'filter.lfs.clean': 'git-lfs clean -- %f',
  'filter.lfs.smudge': 'git-lfs smudge -- %f',
  'filter.lfs.process': 'git-lfs filter-process',
  'filter.lfs.required': 'true',
}).map(([key, value]) => ({ key, value, isLocal: false }));

interface Reading {
  readonly config: UserConfig;
  /** The files that it came from, or could have. */
  readonly files: readonly string[];
  readonly stamp: string;
  readonly readAt: number;
}

/** The repository whose configuration decides how files are stored: the user's, or for a URL the store itself. */
export class Source {
  /** Has no configuration at all. */
  static readonly NONE = new Source(null);
  private reading: Reading | undefined;
  private readonly others = new Map<string, Source>();

  constructor(
    readonly gitDirectory: string | null,
    readonly url: string | null = null,
  ) {}

  /** With the user's configuration and credentials. Null when the repository is not there. */
  get git(): Git | null {
    const { gitDirectory } = this;
    if (gitDirectory === null || this.isAway) return null;
    return remoteGit(gitDirectory, { GIT_DIR: gitDirectory });
  }

  /** Its configuration is then the last that was read, or only the person's own. */
  get isAway(): boolean {
    return this.gitDirectory !== null && !existsSync(this.gitDirectory);
  }

  /** Every edit asks, so the usual answer costs no process. */
  async config(): Promise<UserConfig> {
    const known = this.reading;
    if (known && performance.now() - known.readAt < TRUSTED_MS && stampOf(known.files) === known.stamp)
      return known.config;
    if (known && this.isAway) return known.config;
    this.reading = await this.read();
    return this.reading.config;
  }

  /** The top of the user's main checkout. */
  async checkout(): Promise<string | null> {
    return this.checkoutBy((await this.config()).entries);
  }

  /** Where the user's git-lfs keeps its objects. */
  async lfsStorage(): Promise<string | null> {
    const storage = (await this.config()).get('lfs.storage') ?? 'lfs';
    return this.gitDirectory && path.resolve(this.gitDirectory, storage);
  }

  /** The user's own clone of a submodule. */
  async submodule({ name, path: folder }: { name: string; path: string }): Promise<Source | null> {
    if (this.gitDirectory === null || !isTreePath(name) || !isTreePath(folder)) return null;
    const checkout = await this.checkout();
    const places = [
      path.join(this.gitDirectory, 'modules', name),
      checkout && path.join(checkout, folder, '.git'),
    ];
    const place = places.find((one) => one && existsSync(path.join(one, 'HEAD')));
    return place ? this.other(place, null) : null;
  }

  /** The same object each time, so that its configuration is read once. */
  other(gitDirectory: string, url: string | null): Source {
    const key = JSON.stringify([gitDirectory, url]);
    const source = this.others.get(key) ?? new Source(gitDirectory, url);
    this.others.set(key, source);
    return source;
  }

  private checkoutBy(entries: readonly ConfigEntry[]): string | null {
    if (this.gitDirectory === null) return null;
    const named = entries.findLast(({ key }) => key === 'core.worktree')?.value;
    if (named) return path.resolve(this.gitDirectory, named);
    return path.basename(this.gitDirectory) === '.git' ? path.dirname(this.gitDirectory) : null;
  }

  private async read(): Promise<Reading> {
    const { gitDirectory } = this;
    const readAt = performance.now();
    if (gitDirectory === null) {
      const rules = { globalAttributes: '', localAttributes: '', ignored: '' };
      return { config: new UserConfig([], rules), files: [], stamp: '', readAt };
    }
    // The work must stay within reach when the user's repository has moved.
    const git = this.git ?? remoteGit('/');
    const fields = await git.fields(['config', '-z', '--list', '--show-scope', '--show-origin']);
    const entries = this.url === null ? [] : [...LFS];
    const origins = new Set<string>();
    for (let index = 0; index < fields.length; index += 3) {
      const [scope, origin = '', record = ''] = fields.slice(index, index + 3);
      const [key, value] = parseSetting(record);
      entries.push({ key, value, isLocal: scope === 'local' || scope === 'worktree' });
      origins.add(path.resolve(git.directory, origin.replace(/^file:/, '')));
    }

    const home = process.env['HOME'] ?? homedir();
    const personal = path.join(process.env['XDG_CONFIG_HOME'] || path.join(home, '.config'), 'git');
    const fileAt = (key: string, name: string): string => {
      const named = entries.findLast((entry) => entry.key === key)?.value ?? path.join(personal, name);
      return path.resolve(this.checkoutBy(entries) ?? gitDirectory, named.replace(/^~(?=\/)/, home));
    };
    const globalAttributes = [SYSTEM_ATTRIBUTES, fileAt('core.attributesfile', 'attributes')];
    // The store's own switches every conversion off.
    const localAttributes = this.url === null ? [path.join(gitDirectory, 'info/attributes')] : [];
    // Later lines win, as `info/exclude` does over the global file.
    const ignored = [fileAt('core.excludesfile', 'ignore'), path.join(gitDirectory, 'info/exclude')];
    const configs = [
      path.join(gitDirectory, 'config'),
      path.join(personal, 'config'),
      path.join(home, '.gitconfig'),
    ];
    const files = [...new Set([...origins, ...configs, ...globalAttributes, ...localAttributes, ...ignored])];
    const stamp = stampOf(files);
    const rules = {
      globalAttributes: await joined(globalAttributes),
      localAttributes: await joined(localAttributes),
      ignored: await joined(ignored),
    };
    return { config: new UserConfig(entries, rules), files, stamp, readAt };
  }
}

async function joined(files: readonly string[]): Promise<string> {
  const contents = await Promise.all(files.map(readOrNull));
  return contents.map((content) => (content?.length ? `${content.toString()}\n` : '')).join('');
}

/** Changes when any of them is written, replaced, made or removed. */
export function stampOf(files: readonly string[]): string {
  return files
    .map((file) => (existsSync(file) ? statSync(file) : null))
    .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`)
    .join();
}
