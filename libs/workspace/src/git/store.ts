import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import { type RuleFile, ruleFilesOf } from './attributes';
import { addedLines, changedFiles, fileHunks, patch } from './diff';
import { fetchBase, hasBase } from './fetch';
import { type Git, GitError } from './git';
import { isolatedGit, writeGitDirectory } from './isolation';
import { LargeFiles } from './large-files';
import { merge, unresolved } from './merge';
import { Mirror } from './mirror';
import { commitMessage, missingObject, ObjectDatabase } from './objects';
import { packOf, receiverOf } from './packs';
import { toRawPath } from './raw-path';
import { SharedLock } from './shared-lock';
import { Source } from './source';
import { TreeEditor } from './tree-editor';
import { hasContent, isTreePath, listTree } from './trees';
import type {
  AddedLine,
  ChangedFile,
  Conflict,
  FileHunks,
  MergeCommits,
  MergeResult,
  ObjectFormat,
  TreeFile,
} from './types';

interface StoreOptions {
  readonly objectFormat?: ObjectFormat;
  /** The user's git-dir, or a URL. Without it, files are converted by their attributes alone. */
  readonly source?: { readonly location: string; readonly isUrl: boolean };
}

/** Countersign's own bare clone of a repository. It borrows no objects, and loses one only to `purge`. */
export class Store {
  readonly trees: TreeEditor;
  /** Share it from writing an object until a ref or a row names that. */
  readonly access = new SharedLock();
  readonly lfs: LargeFiles;
  readonly mirror = new Mirror(this);
  private place = Source.NONE;
  private readonly fetching = new Mutex();
  private readonly knownRuleFiles = new LRUCache<string, RuleFile[]>({ max: 500 });

  private constructor(
    readonly directory: string,
    readonly git: Git,
    readonly objects: ObjectDatabase,
  ) {
    this.lfs = new LargeFiles(this);
    this.trees = new TreeEditor(objects);
  }

  /** Creates the store when it is missing; `objectFormat` matters only then. */
  static async open(directory: string, options: StoreOptions = {}): Promise<Store> {
    const root = path.resolve(directory);
    if (!isCreated(root)) await create(root, options.objectFormat ?? 'sha1');
    const git = isolatedGit(root, { GIT_DIR: root });
    const readFormat = (): Promise<string> => git.text(['rev-parse', '--show-object-format']);
    const written = await readFormat().catch(async (error: unknown) => {
      if (!(error instanceof GitError) || !options.objectFormat) throw error;
      // Git cannot read its HEAD or its config, and neither holds anything that we do not know.
      await layOut(root, options.objectFormat);
      return readFormat();
    });
    const format = written === 'sha256' ? 'sha256' : 'sha1';
    const objects = new ObjectDatabase(git, path.join(root, 'objects'), format);
    const store = new Store(root, git, objects);
    return options.source ? store.follow(options.source) : store;
  }

  get source(): Source {
    return this.place;
  }

  /** Says where the repository is. Whoever holds this store then follows a move. */
  follow({ location, isUrl }: NonNullable<StoreOptions['source']>): this {
    this.place = isUrl ? new Source(this.directory, location) : new Source(location);
    return this;
  }

  /** Copies a commit for good. The source is only read. */
  async fetchCommit(sourcePath: string, commit: string): Promise<void> {
    if (await hasBase(this.git, commit)) return;
    await this.access.shared(() =>
      this.fetching.runExclusive(() => fetchBase(this, path.resolve(sourcePath), commit)),
    );
  }

  /** What a commit or a tree adds to the `known` commits, for another store. Null when that is nothing. */
  pack(tip: string, known: readonly string[]): Promise<Buffer | null> {
    return packOf(this.git, tip, known);
  }

  async unpack(pack: Buffer): Promise<void> {
    await this.git.bytes(receiverOf(pack), { input: pack });
  }

  /** The object that each ref names, by ref. */
  async refs(): Promise<Map<string, string>> {
    const listing = await this.git.text(['for-each-ref', '--format=%(refname) %(objectname)']);
    return new Map([...listing.matchAll(/^(\S+) (\S+)$/gm)].map(([, ref = '', id = '']) => [ref, id]));
  }

  /** Whether all that the object builds on is here too. */
  async isComplete(id: string): Promise<boolean> {
    return (
      (await this.git.attempt(['rev-list', '--quiet', '--objects', id, '--not', '--all'])).exitCode === 0
    );
  }

  /** In bytes. What it does not hold, such as a submodule's commit, counts as nothing. */
  async totalSize(ids: readonly string[]): Promise<number> {
    if (ids.length === 0) return 0;
    const input = `${ids.join('\n')}\n`;
    const sizes = await this.git.text(['cat-file', '--batch-check=%(objectsize)'], { input });
    return sizes.split('\n').reduce((sum, size) => sum + (Number(size) || 0), 0);
  }

  /** Those of these objects that it does not hold. */
  async missing(ids: readonly string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const answers = await this.git.text(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` });
    return new Set([...answers.matchAll(/^(\w+) missing$/gm)].map(([, id = '']) => id));
  }

  async treeOf(commit: string): Promise<string> {
    const tree = await this.resolve(`${commit}^{tree}`);
    if (tree === null) throw missingObject(commit);
    return tree;
  }

  async readFile(treeish: string, file: string): Promise<{ blob: string; content: Buffer } | null> {
    const [entry] = isTreePath(file) ? await listTree(this.git, treeish, [file]) : [];
    if (!entry || !hasContent(entry)) return null;
    return { blob: entry.blob, content: await this.git.bytes(['cat-file', 'blob', entry.blob]) };
  }

  /** The names in a folder, '' being the root. A missing folder has none. */
  async listDirectory(treeish: string, directory: string): Promise<string[]> {
    const entries = await listTree(this.git, treeish, [path.posix.join(directory, './')]);
    return entries.map((entry) => path.posix.basename(entry.path));
  }

  listFiles(treeish: string): Promise<TreeFile[]> {
    return listTree(this.git, treeish);
  }

  /** The entry at a path, unless that is a folder. */
  async entryAt(tree: string, file: string): Promise<TreeFile | null> {
    const [entry] = isTreePath(file) ? await listTree(this.git, tree, [file]) : [];
    return entry && entry.mode !== '040000' ? entry : null;
  }

  async writeBlob(content: Buffer): Promise<string> {
    const blob = this.objects.identify('blob', content);
    await this.objects.write(blob);
    return blob.id;
  }

  /** The tree with another entry at one path, or with none. */
  async withEntry(
    tree: string,
    file: string,
    entry: Pick<TreeFile, 'mode' | 'blob'> | null,
  ): Promise<string> {
    const edit = entry && { mode: entry.mode, id: entry.blob };
    const edited = await this.trees.edit(tree, new Map([[toRawPath(file), edit]]));
    await Promise.all(edited.created.map((object) => this.objects.write(object)));
    return edited.tree;
  }

  commitTree(commit: { tree: string; parents: readonly string[]; message: string }): Promise<string> {
    const parents = commit.parents.flatMap((parent) => ['-p', parent]);
    return this.git.text(['commit-tree', ...parents, commit.tree], { input: commitMessage(commit.message) });
  }

  /** The attributes of a commit or a tree, by its full id. */
  async ruleFiles(id: string): Promise<RuleFile[]> {
    const files = this.knownRuleFiles.get(id) ?? (await ruleFilesOf(this, id));
    this.knownRuleFiles.set(id, files);
    return files;
  }

  /** As `commitTree`, and it holds the tree's new Git LFS objects too. Such a commit is never pushed. */
  async commitCheckpoint(commit: {
    tree: string;
    parents: readonly string[];
    message: string;
  }): Promise<string> {
    const carriers = await this.lfs.carriers(commit.tree, commit.parents);
    return this.commitTree({ ...commit, parents: [...commit.parents, ...carriers] });
  }

  /** Points a ref at a commit's full id. It writes the ref itself, because a process costs more than a small checkpoint. */
  async keep(ref: string, commit: string): Promise<void> {
    if (!ref.startsWith('refs/') || !isTreePath(ref)) throw new Error(`${ref} is not the name of a ref.`);
    const file = path.join(this.directory, ref);
    // Git passes over a file with this ending, so one that a crash leaves does no harm.
    const draft = path.join(path.dirname(file), `${randomUUID()}.lock`);
    await this.access.shared(async () => {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(draft, `${commit}\n`, { flush: true });
      await rename(draft, file);
    });
  }

  changedFiles(fromTree: string, toTree: string): Promise<ChangedFile[]> {
    return changedFiles(this.git, this.objects, [fromTree, toTree]);
  }

  hunks(
    fromTree: string,
    toTree: string,
    files: readonly ChangedFile[],
    context: number,
  ): Promise<FileHunks[]> {
    return fileHunks(this.git, [fromTree, toTree], files, context);
  }

  /** By path. A binary file gives its readable runs, all as line 1. */
  addedLines(fromTree: string, toTree: string): Promise<Map<string, AddedLine[]>> {
    return addedLines(this.git, this.objects, fromTree, toTree);
  }

  patch(fromTree: string, toTree: string): Promise<Buffer> {
    return patch(this.git, this.objects, [fromTree, toTree]);
  }

  /** Merges against exactly `base`, whatever the commits' history. A conflicted tree holds the markers. */
  merge(commits: MergeCommits): Promise<MergeResult> {
    return merge(this, commits);
  }

  /** The conflicts whose markers are still in `tree`, and those without markers whose path is unchanged. */
  unresolved(conflicts: readonly Conflict[], tree: string): Promise<Conflict[]> {
    return unresolved(this.git, this.objects, conflicts, tree);
  }

  private async resolve(revision: string): Promise<string | null> {
    const result = await this.git.attempt(['rev-parse', '--verify', '--quiet', '--end-of-options', revision]);
    return result.exitCode === 0 ? result.stdout.toString().trim() : null;
  }
}

function isCreated(directory: string): boolean {
  // Either one will do, since damage may have taken the other.
  return ['HEAD', 'objects'].some((name) => existsSync(path.join(directory, name)));
}

function layOut(directory: string, objectFormat: ObjectFormat): Promise<void> {
  return writeGitDirectory(directory, { objectFormat, bare: true, config: '[gc]\n\tauto = 0\n' });
}

/** Built aside and renamed, so that neither a crash nor a second process sees half a store. */
async function create(directory: string, objectFormat: ObjectFormat): Promise<void> {
  await mkdir(path.dirname(directory), { recursive: true });
  const building = await mkdtemp(`${directory}.building-`);
  try {
    await layOut(building, objectFormat);
    await rename(building, directory);
  } catch (error) {
    await rm(building, { recursive: true, force: true });
    if (!isCreated(directory)) throw error;
  }
}
