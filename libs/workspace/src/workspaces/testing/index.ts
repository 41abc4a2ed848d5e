import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Git, ObjectFormat, Store } from '../../git';
import {
  fetchMain,
  type Files,
  temporaryDirectory,
  temporaryStore,
  testGit,
  TestRepository,
  writeFiles,
} from '../../git/testing';
import type { FileWrite, OversizedFile, Snapshot, WorkspaceOptions } from '../types';
import { Workspace } from '../workspace';

type Settings = Partial<
  Pick<WorkspaceOptions, 'subdirectory' | 'excluded' | 'maxNewFileBytes' | 'ignoreRules'>
>;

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
    const store = await temporaryStore(objectFormat);
    const commit = await fetchMain(store, repository.directory);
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
    const defaults = { subdirectory: '', excluded: [], maxNewFileBytes: 1_000_000 };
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

  async snapshot(paths?: string[]): Promise<Snapshot & { oversized: OversizedFile[] }> {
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
