import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { SlotCheckout } from '../../checks/slot-checkout';
import type { Git, ObjectFormat, Store } from '../../git';
import {
  fetchMain,
  type Files,
  sh,
  temporaryDirectory,
  temporaryStore,
  testGit,
  TestRepository,
  writeFiles,
} from '../../git/testing';
import { Repository } from '../../repository';
import type { FileWrite, Snapshot, WorkspaceOptions } from '../types';
import { Workspace } from '../workspace';

type Settings = Partial<Pick<WorkspaceOptions, 'subdirectory' | 'excluded' | 'maxNewFileBytes'>>;

export function fileWrites(files: Files): FileWrite[] {
  return Object.entries(files).map(([file, content]) =>
    content === null
      ? { path: file, content }
      : { path: file, content: Buffer.from(content), mode: '100644' },
  );
}

/** A workspace on a real repository, used as the server uses it: open, act, record, settle. */
export class TestSession {
  readonly directory: string;
  readonly stateDirectory: string;
  /** Git as an agent runs it in the workspace. */
  readonly git: Git;
  checkpoint: Snapshot;
  baseCommit: string;

  private constructor(
    readonly repository: TestRepository,
    readonly store: Store,
    readonly start: Snapshot,
    private readonly settings: Settings,
  ) {
    const home = temporaryDirectory();
    this.directory = path.join(home, 'workspace');
    this.stateDirectory = path.join(home, 'state');
    this.git = testGit(this.directory);
    this.checkpoint = start;
    this.baseCommit = start.commit;
  }

  static async create(
    source: Files | TestRepository,
    { objectFormat, ...settings }: Settings & { objectFormat?: ObjectFormat } = {},
  ): Promise<TestSession> {
    const repository =
      source instanceof TestRepository ? source : await TestRepository.create(source, { objectFormat });
    const store = await temporaryStore(objectFormat, repository);
    return TestSession.over(repository, store, await fetchMain(store, repository.directory), settings);
  }

  static async over(
    repository: TestRepository,
    store: Store,
    commit: string,
    settings: Settings = {},
  ): Promise<TestSession> {
    const session = new TestSession(
      repository,
      store,
      { commit, tree: await store.treeOf(commit) },
      settings,
    );
    await session.open();
    return session;
  }

  open(): Promise<Workspace> {
    const { store, directory, stateDirectory, checkpoint, baseCommit } = this;
    const defaults = { subdirectory: '', excluded: [], maxNewFileBytes: 1_000_000, targetBranch: 'main' };
    return Workspace.open({
      ...defaults,
      ...this.settings,
      store,
      directory,
      stateDirectory,
      checkpoint,
      baseCommit,
    });
  }

  async snapshot(paths?: string[]): ReturnType<Workspace['snapshot']> {
    const snapshot = await (
      await this.open()
    ).snapshot({ parent: this.checkpoint, message: 'Snapshot', paths });
    this.checkpoint = { commit: snapshot.commit, tree: snapshot.tree };
    return snapshot;
  }

  async commit(writes: Files | FileWrite[]): Promise<Snapshot> {
    const workspace = await this.open();
    this.checkpoint = await workspace.commitFiles({
      parent: this.checkpoint,
      message: 'Change',
      writes: Array.isArray(writes) ? writes : fileWrites(writes),
    });
    await workspace.settle();
    return this.checkpoint;
  }

  async restore(to: Snapshot, baseCommit = this.baseCommit): Promise<void> {
    const from = await this.snapshot();
    const workspace = await this.open();
    await workspace.moveTo({ from, to, baseCommit });
    this.checkpoint = to;
    this.baseCommit = baseCommit;
    await workspace.settle();
  }

  /** Merges the user's main, and returns the paths that conflict. */
  async merge(): Promise<string[]> {
    const { commit: ours } = await this.snapshot();
    const theirs = await fetchMain(this.store, this.repository.directory);
    const { tree, conflicts } = await this.store.merge({
      base: this.baseCommit,
      ours,
      theirs,
      branch: 'main',
    });
    const commit = await this.store.commitCheckpoint({ tree, parents: [ours, theirs], message: 'Merge' });
    await this.restore({ commit, tree }, theirs);
    return conflicts.map((conflict) => conflict.path);
  }

  /** Lands what is on disk on the user's main. */
  async land(): Promise<void> {
    const { store, baseCommit: from } = this;
    const { tree, leftOut } = await this.snapshot();
    expect(leftOut).toEqual([]);
    const repository = Repository.at(this.repository.directory);
    const to = await repository.createCommit({ store, tree, parents: [from], message: 'Land' });
    expect(await repository.land({ branch: 'main', from, to })).toEqual({ outcome: 'landed' });
    await repository.followSubmodules(store, { branch: 'main', from, to });
  }

  /** The kind and the path of all that a snapshot leaves out. */
  async leftOut(): Promise<string[]> {
    const snapshot = await this.snapshot();
    const all = [...snapshot.leftOut, ...(await (await this.open()).leftBehind(snapshot))];
    return all.map((one) => `${one.kind} ${one.path}`);
  }

  /** Runs a script in a check's checkout of what is on disk. */
  async check(script: string, slot = temporaryDirectory()): Promise<string> {
    const checkout = new SlotCheckout(this.store, slot);
    mkdirSync(checkout.root, { recursive: true });
    const { tree } = await this.snapshot();
    await checkout.reset(tree, this.baseCommit, 'main');
    const output = sh(checkout.root, script);
    expect(await checkout.writeTree([])).toBe(tree);
    return output;
  }

  sh(script: string): string {
    return sh(this.directory, script);
  }

  path(file: string): string {
    return path.join(this.directory, file);
  }

  write(files: Files): void {
    writeFiles(this.directory, files);
  }

  read(file: string): string | null {
    return existsSync(this.path(file)) ? readFileSync(this.path(file), 'utf8') : null;
  }

  /** The paths in the last checkpoint. */
  async recordedPaths(): Promise<string[]> {
    return (await this.store.listFiles(this.checkpoint.commit)).map((file) => file.path);
  }

  async recorded(file: string): Promise<string | undefined> {
    return (await this.store.readFile(this.checkpoint.commit, file))?.content.toString();
  }
}
