import { chmodSync } from 'node:fs';
import { parseProjectConfig, Redactor } from '@countersign/core';
import { recordingControls, type RecordingControls } from '../../commands/testing/controls';
import type { Store } from '../../git';
import {
  fetchMain,
  type Files,
  temporaryDirectory,
  temporaryStore,
  testGit,
  TestRepository,
  writeFiles,
} from '../../git/testing';
import { Repository } from '../../repository';
import { CheckCheckouts, type CheckoutRequest, type CheckResult } from '../check-checkouts';
import { findHooks } from '../find-hooks';
import { copiedSecrets } from '../preparation';
import type { HookSet } from '../hook-set';

type Recorded = CheckResult & { output: string };

/** A user's repository with its store and check checkouts. */
export class TestProject {
  readonly slots = temporaryDirectory();
  private checkouts: CheckCheckouts;

  private constructor(
    readonly user: TestRepository,
    readonly store: Store,
    private readonly rules: object,
    private readonly subdirectory: string,
  ) {
    this.checkouts = this.restart();
  }

  static async create(files: Files, rules: object = {}, subdirectory = ''): Promise<TestProject> {
    const user = await TestRepository.create(files);
    return new TestProject(user, await temporaryStore(undefined, user), rules, subdirectory);
  }

  restart(): CheckCheckouts {
    return (this.checkouts = new CheckCheckouts({
      store: this.store,
      directory: this.slots,
      maxNewFileBytes: 1000,
    }));
  }

  base(): Promise<string> {
    return fetchMain(this.store, this.user.directory);
  }

  script(path: string, body: string): void {
    this.user.write({ [path]: `#!/bin/sh\n${body}\n` });
    chmodSync(this.user.path(path), 0o755);
  }

  /** For a session that wrote `edits` in its own clone. */
  async request(edits: Files = {}): Promise<CheckoutRequest & { controls: RecordingControls }> {
    const session = testGit(temporaryDirectory());
    await session.text(['clone', '--quiet', this.user.directory, '.']);
    writeFiles(session.directory, edits);
    await session.text(['add', '--all']);
    await session.text([
      '-c',
      'user.name=Agent',
      '-c',
      'user.email=agent@example.com',
      'commit',
      '--allow-empty',
      '-m',
      'Work',
    ]);
    const commit = await fetchMain(this.store, session.directory);
    const { subdirectory } = this;
    const preparation = {
      config: parseProjectConfig(JSON.stringify(this.rules)),
      sourceDirectory: this.user.path(subdirectory),
      subdirectory,
    };
    return {
      checkpoint: { commit, tree: await this.store.treeOf(commit) },
      baseCommit: await this.base(),
      preparation,
      controls: recordingControls({ redactor: new Redactor(await copiedSecrets(preparation)) }),
    };
  }

  async check(
    command: string,
    edits?: Files,
    more: { testFiles?: string[]; expectsFailures?: boolean } = {},
  ): Promise<Recorded> {
    const request = await this.request(edits);
    return {
      ...(await this.checkouts.run({ ...request, command, ...more })),
      output: request.controls.output.all,
    };
  }

  async hooks(): Promise<HookSet | null> {
    return findHooks({
      repository: Repository.at(this.user.directory),
      store: this.store,
      baseCommit: await this.base(),
    });
  }

  async runHooks(edits?: Files): Promise<Recorded & { message: string }> {
    const [request, hooks] = [await this.request(edits), await this.hooks()];
    if (!hooks) throw new Error('No hooks were found');
    const identity = { name: 'Test User', email: 'user@example.com' };
    const result = await this.checkouts.runHooks({ ...request, hooks, identity, message: 'Subject' });
    return { ...result, output: request.controls.output.all };
  }

  /** What the result's commit has that the base does not. */
  async changedFiles({ changed }: CheckResult): Promise<Record<string, string | undefined>> {
    const files: Record<string, string | undefined> = {};
    if (!changed) return files;
    for (const { path } of await this.store.changedFiles(await this.base(), changed.tree)) {
      files[path] = (await this.store.readFile(changed.tree, path))?.content.toString();
    }
    return files;
  }
}
