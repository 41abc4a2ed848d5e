import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../build/files.ts';

const POLL_MS = 100;

/** The built product, with a HOME, a data folder and a database that last for one benchmark. */
export class Product {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'countersign-bench-'));
  readonly token = `cs_${randomBytes(24).toString('hex')}`;
  url = '';
  private readonly home = path.join(this.folder, 'data');
  private readonly env = {
    PATH: process.env['PATH'],
    HOME: this.folder,
    GIT_CONFIG_NOSYSTEM: '1',
    COUNTERSIGN_HOME: this.home,
    COUNTERSIGN_TOKEN: this.token,
  };
  private server: ChildProcess | undefined;

  async start(settings = ''): Promise<void> {
    mkdirSync(this.home);
    writeFileSync(path.join(this.home, 'config.yml'), settings);
    await this.serve();
  }

  /** Returns the milliseconds from the start of the new process until it serves. */
  async restart(): Promise<number> {
    await this.halt();
    const start = performance.now();
    await this.serve();
    return performance.now() - start;
  }

  /** The most that the server's process has held. It needs Linux. */
  peakMegabytes(): number {
    const status = readFileSync(`/proc/${this.server?.pid ?? 0}/status`, 'utf8');
    return Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024;
  }

  async stop(): Promise<void> {
    await this.halt();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async graphql<Data>(query: string, variables: object = {}): Promise<Data> {
    const response = await fetch(new URL('/graphql', this.url), {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = (await response.json()) as { data: Data; errors?: { message: string }[] };
    if (errors) throw new Error(errors.map(({ message }) => message).join('\n'));
    return data;
  }

  /** Asks again until the answer is the one that is waited for. */
  async until<Data>(query: string, variables: object, isReached: (data: Data) => boolean): Promise<Data> {
    for (;;) {
      const data = await this.graphql<Data>(query, variables);
      if (isReached(data)) return data;
      await sleep(POLL_MS);
    }
  }

  /** Commits the files in a new repository, and adds that as a project. */
  async addProject(files: Record<string, string>): Promise<{ id: string; path: string }> {
    const cwd = mkdtempSync(path.join(this.folder, 'repository-'));
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
      writeFileSync(path.join(cwd, file), content);
    }
    for (const args of [
      ['init', '--quiet', '--initial-branch=main'],
      ['config', 'user.name', 'Benchmark'],
      ['config', 'user.email', 'benchmark@example.com'],
      ['add', '--all'],
      ['commit', '--quiet', '--message', 'Start'],
    ]) {
      execFileSync('git', args, { cwd, env: this.env });
    }
    const query = 'mutation($path: String!) { addProject(input: { path: $path }) { id path } }';
    return (await this.graphql<{ addProject: { id: string; path: string } }>(query, { path: cwd }))
      .addProject;
  }

  private async serve(): Promise<void> {
    const command = [path.join(ROOT, 'dist/cli/main.mjs'), 'serve', '--no-open', '--port', '0'];
    const server = spawn(process.execPath, command, {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    this.server = server;
    const announcement = path.join(this.home, 'server.json');
    while (!existsSync(announcement)) {
      if (server.exitCode !== null || server.signalCode !== null)
        throw new Error('The server did not start.');
      await sleep(POLL_MS);
    }
    this.url = (JSON.parse(readFileSync(announcement, 'utf8')) as { url: string }).url;
  }

  private async halt(): Promise<void> {
    if (this.server?.kill('SIGTERM')) await once(this.server, 'exit');
    rmSync(path.join(this.home, 'server.json'), { force: true });
  }
}
