import { existsSync } from 'node:fs';
import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { readTextIfPresent } from '../files/if-present';
import { type Git, GitError, type Store } from '../git';
import { attributeLine, type Attributes, nameIn } from '../git/attributes';
import { Conversion, type Strictness } from '../git/conversion';
import { TRANSFER_TIMEOUT_MS } from '../git/fetch';
import { writeGitDirectory } from '../git/isolation';
import { rawFields, type RawPath } from '../git/raw-path';
import type { Source } from '../git/source';
import { MachineFault } from '../sandbox/machine-fault';

export interface Place {
  readonly store: Store;
  readonly directory: string;
  readonly stateDirectory: string;
  /** Its attributes and scripts are trusted. */
  readonly baseCommit: string;
  /** Default: the store's. A submodule has its own. */
  readonly source?: Source;
}

/** In the header of an index, after its signature and version. */
const ENTRY_COUNT = { position: 8, length: 4 };
const FAILED_FILTER = /^fatal: (.*: smudge filter .* failed)$/m;

/**
 * The server's own view of a checkout: a git-dir, index and config that no agent can reach, writing straight
 * into the store. The index is only a cache of file times, so losing it costs time and nothing else.
 */
export class ServerGit {
  readonly gitDirectory: string;
  readonly indexFile: string;
  readonly source: Source;

  private constructor(
    readonly place: Place,
    readonly conversion: Conversion,
  ) {
    this.gitDirectory = path.join(place.stateDirectory, 'git');
    this.indexFile = path.join(this.gitDirectory, 'index');
    this.source = place.source ?? place.store.source;
  }

  static async open(place: Place): Promise<ServerGit> {
    return new ServerGit(place, await Conversion.on(place.store, place.baseCommit, { source: place.source }));
  }

  /** In the checkout. */
  get git(): Git {
    return this.in(this.place.directory);
  }

  create(): Promise<void> {
    return writeGitDirectory(this.gitDirectory, {
      objectFormat: this.place.store.objects.format,
      bare: false,
      files: { 'info/attributes': this.conversion.config.rules.localAttributes },
    });
  }

  in(workTree: string, strictness: Strictness = 'LENIENT', indexFile = this.indexFile): Git {
    return this.conversion.git(
      workTree,
      { GIT_DIR: this.gitDirectory, GIT_INDEX_FILE: indexFile },
      strictness,
    );
  }

  /** Fills a new folder with a tree's files. */
  async checkOut(tree: string, directory: string): Promise<void> {
    await mkdir(directory, { recursive: true });
    await this.discardIndex();
    await this.overwrite(tree, directory);
  }

  /** Makes the files that the index knows match a tree. Only for a folder that holds no one's work. */
  async overwrite(tree: string, directory: string, strictness: Strictness = 'LENIENT'): Promise<void> {
    const stamp = await this.prepareToCheckOut(tree);
    const git = this.in(directory, strictness);
    // Git's parallel checkout can lose an encoding that a `.gitattributes` below the root names.
    const ruleFiles = await this.place.store.ruleFiles(tree);
    const workers = ruleFiles.some(({ content }) => content.includes('working-tree-encoding')) ? 1 : 0;
    const readTree = (): Promise<Buffer> =>
      git
        .bytes(['-c', `checkout.workers=${workers}`, 'read-tree', '--reset', '-u', tree], {
          timeoutMs: this.timeoutMs,
        })
        .catch(explainFailedFilter);
    const isNew = !existsSync(this.indexFile);
    await readTree();
    if (stamp === (await this.remembered('checked-out'))) return;
    // Git leaves a file as it is when only the rules for it have changed.
    if (!isNew) await this.discardIndex().then(readTree);
    await this.remember('checked-out', stamp);
  }

  /** Gives the tree's stamp. */
  async prepareToCheckOut(tree: string): Promise<string> {
    const { store } = this.place;
    const { conversion } = this;
    const ruleFiles = await store.ruleFiles(tree);
    const mayLoseFilter = conversion.rewrites && !conversion.hasSameRules(ruleFiles);
    const files = mayLoseFilter
      ? rawFields(await store.git.bytes(['ls-tree', '-r', '-z', '--name-only', tree]))
      : [];
    await this.writeRules(await conversion.attributesOf(files));
    if (conversion.usesLfs(ruleFiles)) await store.lfs.gather([`${tree}^{tree}`], this.source);
    return conversion.stampOf(ruleFiles);
  }

  /** A filter may wait for a network or a passphrase. */
  get timeoutMs(): number | undefined {
    return this.conversion.rewrites ? TRANSFER_TIMEOUT_MS : undefined;
  }

  async fileCount(): Promise<number> {
    const handle = await open(this.indexFile);
    const { buffer } = await handle.read(ENTRY_COUNT).finally(() => handle.close());
    return buffer.readUInt32BE();
  }

  /** Makes an index hold a tree, keeping the times it knows of unchanged files. */
  async loadIndex(tree: string, indexFile = this.indexFile): Promise<void> {
    // In the workspace, because on writing an index git rereads the files that are as new as the old one.
    // Anywhere else, it would forget an edit of the same size that was made in that second.
    const git = this.in(this.place.directory, 'LENIENT', indexFile);
    const args = ['read-tree', '--reset', '-i', tree];
    if ((await git.attempt(args)).exitCode === 0) return;
    await this.discardIndex(indexFile);
    await git.bytes(args);
  }

  /**
   * Writes the user's own rules, and pins the filter that each of these paths has on the base. `info/attributes`
   * outranks whatever the checkout says. Returns the paths that cannot be pinned.
   */
  async writeRules(onBase: ReadonlyMap<RawPath, Attributes> = new Map()): Promise<RawPath[]> {
    const { localAttributes, ignored } = this.conversion.config.rules;
    const pins = [...onBase].flatMap(([file, attributes]) => {
      const filter = nameIn(attributes.filter);
      return filter === null ? [] : [{ file, line: attributeLine(file, { filter }) }];
    });
    const pinned = Buffer.from(pins.map(({ line }) => line ?? '').join(''), 'latin1');
    await Promise.all([
      writeFile(path.join(this.gitDirectory, 'info/attributes'), [localAttributes, pinned]),
      writeFile(path.join(this.gitDirectory, 'info/exclude'), ignored),
    ]);
    return pins.filter(({ line }) => line === null).map(({ file }) => file);
  }

  /** A note that lives as long as the index may. '' when there is none. */
  async remembered(name: 'checked-out' | 'added'): Promise<string> {
    return (await readTextIfPresent(path.join(this.gitDirectory, name))) ?? '';
  }

  remember(name: 'checked-out' | 'added', text: string): Promise<void> {
    return writeFile(path.join(this.gitDirectory, name), text);
  }

  /** Calls on a workspace take turns, so a lock can only be left over from a crash. */
  async discardIndex(indexFile = this.indexFile): Promise<void> {
    await Promise.all([rm(indexFile, { force: true }), rm(`${indexFile}.lock`, { force: true })]);
  }
}

/** The filter's own words are left out, since they may quote the file. */
function explainFailedFilter(cause: unknown): never {
  if (!(cause instanceof GitError) || !/filter/.test(cause.stderr)) throw cause;
  const what = FAILED_FILTER.exec(cause.stderr)?.[1] ?? 'a filter failed';
  throw new MachineFault(
    `Git could not check the files out (${what}). This machine may lack the filter's program or key, or an ` +
      'object of Git LFS. Make a checkout work in your own repository, then try again.',
  );
}
