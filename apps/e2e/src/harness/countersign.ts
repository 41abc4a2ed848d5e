import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { type CliOptions, type CliResult, RunningCommand } from './command';
import { createDatabase, createMigratedDatabase } from './database';
import { eventually } from './eventually';
import { createPrivateFolder, type Environment, fixtureGrants, ROOT, scrubbedEnvironment } from './scratch';
import { Terminal } from './terminal';

/** These processes end before V8's optimisers have paid for themselves. Without them they take a fifth less CPU. */
const SHORT_LIVED = ['--no-opt', '--no-maglev', '--min-semi-space-size=16', '--initial-old-space-size=256'];

const AS_NOBODY = ['unshare', '--user', '--map-user=65534', '--map-group=65534'];

export interface CountersignOptions {
  /** config.yml, as text or as its value. */
  settings?: string | object;
  env?: Environment;
  /** Let it start a PostgreSQL of its own, where by default it gets a database in the run's shared one. */
  privateDatabase?: boolean;
  /** Grant its sandbox nothing, for a test of the defaults. */
  defaultSandbox?: boolean;
  /** For tests that run as root: its commands run as an ordinary user, who owns the same files. */
  asOrdinaryUser?: boolean;
  /** What `start` runs. Default: a server that does its own work. */
  role?: 'server' | 'worker';
}

interface GraphQLResponse {
  data: unknown;
  errors?: { message: string; extensions?: { code?: string } }[];
}

/** One user's Countersign: a fresh HOME, a data folder and a database, driven through the built command. */
export class Countersign {
  readonly token: string;
  /** The user's HOME, which is also where commands run by default. */
  readonly userHome = createPrivateFolder('user');
  /** The data folder. */
  readonly home = path.join(this.userHome, '.countersign');
  readonly env: Environment;
  url = '';
  /** The built command. A test of upgrades puts an earlier release's here. */
  command = path.join(ROOT, 'dist/cli/main.mjs');
  readonly role: CountersignOptions['role'];
  private readonly node: string[];
  private started?: RunningCommand;

  constructor(
    { settings, env, role, defaultSandbox, asOrdinaryUser }: CountersignOptions,
    readonly databaseUrl: string | undefined,
  ) {
    this.role = role;
    this.node = [...(asOrdinaryUser ? AS_NOBODY : []), process.execPath, ...SHORT_LIVED];
    this.token = env?.['COUNTERSIGN_TOKEN'] ?? `cs_${randomBytes(24).toString('hex')}`;
    mkdirSync(this.home);
    if (settings !== undefined) this.writeSettings(settings);
    this.env = {
      ...scrubbedEnvironment(this.userHome),
      ...(defaultSandbox ? {} : fixtureGrants()),
      COUNTERSIGN_HOME: this.home,
      COUNTERSIGN_TOKEN: this.token,
      COUNTERSIGN_DATABASE_URL: databaseUrl,
      ...env,
    };
  }

  /** The `serve` command, with all that it has printed. */
  get server(): RunningCommand {
    if (!this.started) throw new Error('Start the server first.');
    return this.started;
  }

  /** Another process on the same database, with a data folder of its own. */
  beside(options: CountersignOptions = {}): Countersign {
    const env = { COUNTERSIGN_TOKEN: this.token, ...options.env };
    return new Countersign({ ...options, env }, this.databaseUrl);
  }

  /** Returns `data`. The first error is thrown, with its `code`. */
  async graphql(query: string, variables: object = {}): Promise<unknown> {
    const response = await fetch(new URL('/graphql', this.url), {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    });
    const text = await response.text();
    const { data, errors = [] } = JSON.parse(text) as GraphQLResponse;
    const [error] = errors;
    if (error) throw Object.assign(new Error(error.message), { code: error.extensions?.code });
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${text}`);
    return data;
  }

  /** Runs the command to its end. A failure is a result like any other: look at `code`. */
  cli(args: string[], options?: CliOptions): Promise<CliResult> {
    return this.spawn(args, options).result;
  }

  /** Starts the command, for a test that watches or interrupts it. */
  spawn(args: string[], options: CliOptions = {}): RunningCommand {
    const [program, ...words] = [...this.node, this.command, ...args];
    return new RunningCommand(program, words, {
      cwd: this.userHome,
      ...options,
      env: { ...this.env, ...options.env },
    });
  }

  /** Starts the command as a person would, on a terminal. */
  terminal(args: string[], { cwd = this.userHome, env }: CliOptions = {}): Terminal {
    const command = [process.execPath, this.command, ...args];
    return new Terminal(command, { cwd, env: { ...this.env, ...env } });
  }

  /** A second start takes the same port, so that open pages and sockets can reconnect. */
  async start(): Promise<void> {
    const serve = ['serve', '--no-open', '--port', this.url ? new URL(this.url).port : '0'];
    const commands = { server: [...serve, '--no-worker'], worker: ['worker'] };
    const server = this.spawn(this.role ? commands[this.role] : serve);
    this.started = server;
    await eventually(() => server.ended || this.announced()?.pid === server.pid);
    if (server.ended)
      throw new Error(`The server did not start:\n${(await server.result).stderr}${server.stdout}`);
    this.url = this.announced()?.url ?? '';
  }

  async stop(): Promise<void> {
    await this.started?.signal('SIGTERM');
  }

  /** A crash: SIGKILL. */
  async kill(): Promise<void> {
    await this.started?.signal('SIGKILL');
  }

  /** Replaces config.yml, given as text or as its value. */
  writeSettings(settings: string | object): void {
    const text = typeof settings === 'string' ? settings : stringify(settings);
    writeFileSync(path.join(this.home, 'config.yml'), text);
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** What the last server on the data folder recorded, whoever started it. */
  announced(): { url: string; pid: number } | undefined {
    const file = path.join(this.home, 'server.json');
    return existsSync(file)
      ? (JSON.parse(readFileSync(file, 'utf8')) as { url: string; pid: number })
      : undefined;
  }
}

/** Set up, with an empty database and no server running. */
export async function createCountersign(options: CountersignOptions = {}): Promise<Countersign> {
  return new Countersign(options, options.privateDatabase ? undefined : await createDatabase());
}

export async function startCountersign(options: CountersignOptions = {}): Promise<Countersign> {
  const countersign = new Countersign(
    options,
    options.privateDatabase ? undefined : await createMigratedDatabase(),
  );
  await countersign.start();
  return countersign;
}
