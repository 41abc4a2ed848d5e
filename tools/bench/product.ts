import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { Agent, type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { ROOT } from '../build/files.ts';

const POLL_MS = 100;
const START_POLL_MS = 10;
const CLOCK_TICK_MS = 10;
const REACHES_THE_REGISTRY = /^(?:NODE_EXTRA_CA_CERTS|(?:HTTPS?|NO)_PROXY|npm_config_(?:registry|cafile))$/i;
const LAUNCHER_FILES = ['package.json', 'tools/package.json', 'tools/bootstrap'];

export interface Project {
  id: string;
  path: string;
}

/** The built product, with a HOME, a data folder and a database that last for one benchmark. */
export class Product {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'countersign-bench-'));
  readonly token = `cs_${randomBytes(24).toString('hex')}`;
  url = '';
  private readonly home = path.join(this.folder, 'data');
  private readonly installation = path.join(this.folder, 'installation');
  private readonly command = path.join(this.installation, 'tools/bootstrap/countersign.js');
  readonly env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => REACHES_THE_REGISTRY.test(name))),
    PATH: process.env['PATH'],
    HOME: this.folder,
    GIT_CONFIG_NOSYSTEM: '1',
    COUNTERSIGN_HOME: this.home,
    COUNTERSIGN_TOKEN: this.token,
  };
  // Fetch would cost the benchmark's own process more than some requests cost the server.
  private readonly agent = new Agent({ keepAlive: true });
  private server: ChildProcess | undefined;

  async start(settings = ''): Promise<void> {
    // As the packed package has it. In a clone, the launcher first looks for something to build.
    for (const file of LAUNCHER_FILES)
      cpSync(path.join(ROOT, file), path.join(this.installation, file), { recursive: true });
    symlinkSync(path.join(ROOT, 'dist'), path.join(this.installation, 'dist'));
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

  /** The most that the server's process has held. Like all figures of the process, it needs Linux. */
  peakMegabytes(): number {
    return this.megabytesOf('VmHWM');
  }

  resetPeak(): void {
    writeFileSync(this.procFile('clear_refs'), '5');
  }

  megabytes(): number {
    return this.megabytesOf('VmRSS');
  }

  /** The CPU time of the server's own process so far. */
  cpuMs(): number {
    const [user, system] =
      readFileSync(this.procFile('stat'), 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
    return (Number(user) + Number(system)) * CLOCK_TICK_MS;
  }

  async stop(): Promise<void> {
    await this.halt();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async graphql<Data>(query: string, variables: object = {}): Promise<Data> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    const sent = request(`${this.url}/graphql`, { method: 'POST', headers, agent: this.agent });
    const [response] = (await once(sent.end(JSON.stringify({ query, variables })), 'response')) as [
      IncomingMessage,
    ];
    const { data, errors } = (await json(response)) as { data: Data; errors?: { message: string }[] };
    if (errors) throw new Error(errors.map(({ message }) => message).join('\n'));
    return data;
  }

  /** Asks again until the answer is the one that is waited for. */
  async until<Data>(
    query: string,
    variables: object,
    isReached: (data: Data) => boolean,
    pollMs = POLL_MS,
  ): Promise<Data> {
    for (;;) {
      const data = await this.graphql<Data>(query, variables);
      if (isReached(data)) return data;
      await sleep(pollMs);
    }
  }

  /** Commits the files in a new repository, and adds that as a project. */
  async addProject(files: Record<string, string>): Promise<Project> {
    const cwd = mkdtempSync(path.join(this.folder, 'repository-'));
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
      writeFileSync(path.join(cwd, file), content);
    }
    this.initialise(cwd);
    this.git(cwd, 'add', '--all');
    this.git(cwd, 'commit', '--quiet', '--message', 'Start');
    this.git(cwd, 'repack', '--quiet', '-a', '-d');
    const query = 'mutation($path: String!) { addProject(input: { path: $path }) { id path } }';
    return (await this.graphql<{ addProject: Project }>(query, { path: cwd })).addProject;
  }

  /** Makes a folder an empty repository, in which commits can be made. */
  initialise(cwd: string): void {
    this.git(cwd, 'init', '--quiet', '--initial-branch=main');
    this.git(cwd, 'config', 'user.name', 'Benchmark');
    this.git(cwd, 'config', 'user.email', 'benchmark@example.com');
    this.git(cwd, 'config', 'gc.auto', '0');
  }

  async startSession(projectId: string, prompt = 'Benchmark'): Promise<string> {
    const query = 'mutation($input: StartSessionInput!) { startSession(input: $input) { id } }';
    return (await this.graphql<{ startSession: { id: string } }>(query, { input: { projectId, prompt } }))
      .startSession.id;
  }

  async applyChange(sessionId: string, change: object): Promise<void> {
    const query = 'mutation($input: ApplyChangesInput!) { applyChanges(input: $input) { id } }';
    await this.graphql(query, { input: { sessionId, changes: [change] } });
  }

  async addNote(sessionId: string, message: string): Promise<void> {
    const query = 'mutation($input: AddNoteInput!) { addNote(input: $input) { id } }';
    await this.graphql(query, { input: { sessionId, message } });
  }

  /** Runs the session's checks, and throws unless they pass. */
  async validate(sessionId: string): Promise<void> {
    await this.graphql('mutation($input: RunValidationInput!) { runValidation(input: $input) { id } }', {
      input: { sessionId },
    });
    const { session } = await this.until<{ session: { validations: { status: string }[] } }>(
      'query($id: ID!) { session(id: $id) { validations { status } } }',
      { id: sessionId },
      (data) => data.session.validations.every(({ status }) => status !== 'QUEUED' && status !== 'RUNNING'),
    );
    const status = session.validations.at(-1)?.status;
    if (status !== 'PASSED') throw new Error(`The check ended as ${status ?? 'nothing'}.`);
  }

  git(cwd: string, ...args: string[]): void {
    execFileSync('git', args, { cwd, env: this.env });
  }

  cli(...args: string[]): string {
    return execFileSync(process.execPath, [this.command, ...args], {
      cwd: this.folder,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** What a user types to have a shell script's change checked and landed. Throws unless it lands. */
  execAndLand(repository: string, script: string): void {
    const session = this.cli('exec', 'Benchmark', '--repo', repository, '--json', '--', 'sh', '-ec', script);
    this.cli('land', (JSON.parse(session) as { id: string }).id, '--yes');
  }

  /** For bulk seeding, which would take hours through the API. Nothing that is timed may use it. */
  async sql(...statements: string[]): Promise<void> {
    const read = (file: string): string => readFileSync(path.join(this.home, 'database', file), 'utf8');
    const port = Number(read('data/postmaster.pid').split('\n')[3]);
    const client = new pg.Client({
      host: '127.0.0.1',
      port,
      user: 'countersign',
      password: read('password').trim(),
      database: 'postgres',
    });
    await client.connect();
    try {
      for (const statement of statements) await client.query(statement);
    } finally {
      await client.end();
    }
  }

  private procFile(name: string): string {
    return `/proc/${this.server?.pid ?? 0}/${name}`;
  }

  private megabytesOf(field: string): number {
    const status = readFileSync(this.procFile('status'), 'utf8');
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  }

  private async serve(): Promise<void> {
    const command = [this.command, 'serve', '--no-open', '--port', '0'];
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
      await sleep(START_POLL_MS);
    }
    this.url = (JSON.parse(readFileSync(announcement, 'utf8')) as { url: string }).url;
  }

  private async halt(): Promise<void> {
    if (this.server?.kill('SIGTERM')) await once(this.server, 'exit');
    rmSync(path.join(this.home, 'server.json'), { force: true });
  }
}
