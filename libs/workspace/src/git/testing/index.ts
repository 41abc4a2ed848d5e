import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Git } from '../git';
import { Store } from '../store';
import type { ObjectFormat } from '../types';

/** Contents by path; null deletes. */
export type Files = Readonly<Record<string, string | Uint8Array | null>>;

const directories: string[] = [];

// The user's own configuration is read, which here must not be this machine's.
beforeAll(() => {
  for (const name of Object.keys(process.env)) {
    if (/^(GIT_|XDG_|SSH_|GNUPG)/.test(name)) Reflect.deleteProperty(process.env, name);
  }
  Object.assign(process.env, { HOME: temporaryDirectory(), GIT_CONFIG_NOSYSTEM: '1' });
});

afterAll(() => {
  for (const directory of directories) rmSync(directory, { recursive: true, force: true });
});

/** Removed when the test file ends. */
export function temporaryDirectory(): string {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-test-')));
  directories.push(directory);
  return directory;
}

export function writeFiles(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(directory, name);
    if (content === null) {
      rmSync(file, { recursive: true, force: true });
    } else {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }
}

/** Git as a user or an agent would run it, without this machine's configuration. */
export function testGit(directory: string): Git {
  return new Git(directory, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });
}

/** Stops at the first command that fails. */
export function sh(directory: string, script: string): string {
  const env = { ...process.env, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('sh', ['-ec', script], {
    cwd: directory,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trimEnd();
}

/** A real repository in a temporary folder. */
export class TestRepository {
  readonly git: Git;

  private constructor(readonly directory: string) {
    this.git = testGit(directory);
  }

  /** On `main` unless told otherwise. Without `files` it has no commit. */
  static async create(
    files?: Files,
    { branch = 'main', objectFormat = 'sha1' }: { branch?: string; objectFormat?: ObjectFormat } = {},
  ): Promise<TestRepository> {
    const repository = new TestRepository(temporaryDirectory());
    await repository.git.text(['init', '--quiet', '-b', branch, `--object-format=${objectFormat}`]);
    await repository.git.text(['config', 'user.name', 'Test User']);
    await repository.git.text(['config', 'user.email', 'user@example.com']);
    if (files) await repository.commit(files, 'Start');
    return repository;
  }

  path(file: string): string {
    return path.join(this.directory, file);
  }

  write(files: Files): void {
    writeFiles(this.directory, files);
  }

  /** Runs a script in it, and gives the output. */
  sh(script: string): string {
    return sh(this.directory, script);
  }

  /** Writes the files, commits everything and returns the commit. */
  async commit(files: Files = {}, message = 'Change'): Promise<string> {
    this.write(files);
    await this.git.text(['add', '--all']);
    await this.git.text(['commit', '--quiet', '--allow-empty', '-m', message]);
    return this.git.text(['rev-parse', 'HEAD']);
  }
}

export function temporaryStore(objectFormat?: ObjectFormat, of?: TestRepository): Promise<Store> {
  const source = of && { location: of.path('.git'), isUrl: false };
  return Store.open(path.join(temporaryDirectory(), 'store.git'), { objectFormat, source });
}

/** Copies the tip of `main` into the store and returns it. */
export async function fetchMain(store: Store, directory: string): Promise<string> {
  const commit = await testGit(directory).text(['rev-parse', 'refs/heads/main']);
  await store.fetchCommit(directory, commit);
  return commit;
}
