import { randomBytes } from 'node:crypto';
import { Countersign, createFolder, createRepository, Repository } from '../../harness';
import { FILES, mutate } from '../../api/testing/sessions';

const IDENTITY = {
  GIT_AUTHOR_NAME: 'Countersign',
  GIT_AUTHOR_EMAIL: 'countersign@localhost',
  GIT_COMMITTER_NAME: 'Countersign',
  GIT_COMMITTER_EMAIL: 'countersign@localhost',
};

/** Servers and workers that share a database and a token, and no folder. None is started yet. */
export class Team {
  readonly servers: Countersign[];
  readonly workers: Countersign[];

  constructor(databaseUrl: string, size: { servers: number; workers: number }, settings: object) {
    const env = { ...IDENTITY, COUNTERSIGN_TOKEN: `cs_${randomBytes(24).toString('hex')}` };
    const make = (role, length) =>
      Array.from({ length }, () => new Countersign({ settings, env, role }, databaseUrl));
    this.servers = make('server', size.servers);
    this.workers = make('worker', size.workers);
  }

  get all(): Countersign[] {
    return [...this.servers, ...this.workers];
  }

  async start(): Promise<void> {
    await Promise.all(this.all.map((one) => one.start()));
  }

  async stop(): Promise<void> {
    for (const { server } of this.all) void server.signal('SIGCONT');
    await Promise.all(this.all.map((one) => one.server.signal('SIGINT')));
  }

  /** A project whose repository is a bare remote. */
  async addProject(files = {}): Promise<{ id: string; remote: Repository }> {
    const remote = createRemote(files);
    const input = { path: `file://${remote.path}` };
    return { id: (await mutate(this.servers[0], 'addProject', 'AddProjectInput', input)).id, remote };
  }
}

export function createRemote(files = {}): Repository {
  const remote = new Repository(createFolder('remote'));
  remote.git('clone', '--quiet', '--bare', createRepository({ ...FILES, ...files }).path, '.');
  return remote;
}

/** The sessions that the branch's own commits came from, oldest first. */
export function landedSessions(remote: Repository): string[] {
  const format = '--format=%(trailers:key=Countersign-Session,valueonly)';
  return remote.git('log', '--reverse', '--first-parent', format, 'main').split('\n').filter(Boolean);
}
