import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createPrivateFolder, scrubbedEnvironment } from './scratch';

type Files = Record<string, string | Uint8Array>;

/** A user's own repository. Its methods are synchronous. */
export class Repository {
  private readonly env = scrubbedEnvironment(createPrivateFolder('git-home'));

  constructor(readonly path: string) {}

  /** Standard output without its final newline. Throws when git fails. */
  git(...args: string[]): string {
    return execFileSync('git', args, {
      cwd: this.path,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();
  }

  read(file: string): string {
    return readFileSync(path.join(this.path, file), 'utf8');
  }

  exists(file: string): boolean {
    return existsSync(path.join(this.path, file));
  }

  /** A new file that starts with `#!` is executable. */
  write(file: string, content: string | Uint8Array): void {
    const location = path.join(this.path, file);
    mkdirSync(path.dirname(location), { recursive: true });
    writeFileSync(location, content, {
      mode: typeof content === 'string' && content.startsWith('#!') ? 0o755 : 0o644,
    });
  }

  /** Writes the files, commits all that changed, and returns the commit's id. */
  commit(message: string, files: Files = {}): string {
    for (const [file, content] of Object.entries(files)) this.write(file, content);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }
}

/** A repository on `main`, with the files in its one commit. */
export function createRepository(files: Files = { 'README.md': '# Fixture\n' }): Repository {
  const repository = new Repository(createPrivateFolder('repository'));
  repository.git('init', '--quiet', '--initial-branch=main');
  repository.git('config', 'user.name', 'Test User');
  repository.git('config', 'user.email', 'user@example.com');
  repository.commit('Start', files);
  return repository;
}
