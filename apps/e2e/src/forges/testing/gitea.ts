import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import path from 'node:path';
import {
  createFolder,
  eventually,
  type Repository,
  RunningCommand,
  scrubbedEnvironment,
} from '../../harness';
import { Hosted, type HostingOptions, type TestForge, type Who } from './hosted';

const PASSWORD = 'only-for-this-test';

/** Named by GITEA_BIN, or on PATH. */
export function findGitea(): string | undefined {
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  const found = [process.env['GITEA_BIN'] ?? '', ...folders.map((folder) => path.join(folder, 'gitea'))].find(
    existsSync,
  );
  if (!found && process.env['CI'])
    throw new Error('No Gitea was found. Install it, or name its program in GITEA_BIN.');
  return found;
}

/** A real Gitea on loopback. `bot` may write to its repositories, and is no admin of them. */
export class Gitea implements TestForge {
  readonly kind = 'gitea';
  readonly pageSize = 4;
  url = '';
  token = '';
  adminToken = '';
  private readonly folder = createFolder('gitea');
  private server?: RunningCommand;
  private hostedCount = 0;

  static async start(): Promise<Gitea> {
    const gitea = new Gitea();
    await gitea.start();
    return gitea;
  }

  async api(method: string, route: string, body?: object, who: Who = 'keeper'): Promise<any> {
    const response = await fetch(`${this.url}/api/v1${route}`, {
      method,
      headers: { authorization: `token ${this.adminToken}`, sudo: who, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : null;
  }

  async list(route: string): Promise<any[]> {
    const items = [];
    for (let page = 1; items.length === (page - 1) * this.pageSize; page++)
      items.push(
        ...(await this.api(
          'GET',
          `${route}${route.includes('?') ? '&' : '?'}limit=${this.pageSize}&page=${page}`,
        )),
      );
    return items;
  }

  async host({
    files,
    protection = {},
    styles = ['squash', 'rebase', 'merge'],
  }: HostingOptions = {}): Promise<OnGitea> {
    const name = `shop-${++this.hostedCount}`;
    await this.api('POST', '/orgs/acme/repos', { name, private: true, default_branch: 'main' });
    const hosted = new OnGitea(this, `acme/${name}`, files);
    const { root } = hosted;
    hosted.teammate.git('push', '--quiet', 'origin', 'main');
    await this.api('PATCH', root, {
      has_pull_requests: true,
      allow_squash_merge: styles.includes('squash'),
      allow_rebase: styles.includes('rebase'),
      allow_merge_commits: styles.includes('merge'),
      allow_rebase_explicit: false,
      allow_fast_forward_only_merge: false,
      default_merge_style: styles[0],
    });
    for (const [who, permission] of Object.entries({ bot: 'write', reviewer: 'write', visitor: 'read' }))
      await this.api('PUT', `${root}/collaborators/${who}`, { permission });
    await this.api('POST', `${root}/labels`, { name: 'countersign', color: '#0055aa' });
    await eventually(() => this.api('GET', `${root}/branches/main`));
    if (protection) {
      await this.api('POST', `${root}/branch_protections`, {
        rule_name: 'main',
        enable_push: true,
        enable_push_whitelist: true,
        push_whitelist_usernames: ['keeper'],
        enable_status_check: true,
        status_check_contexts: ['countersign', ...(protection.checks ?? [])],
        required_approvals: protection.approvals ?? 0,
      });
    }
    return hosted;
  }

  async stop(): Promise<void> {
    await this.server?.signal('SIGKILL');
  }

  private async start(): Promise<void> {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as { port: number };
    await once(probe.close(), 'close');
    this.url = `http://127.0.0.1:${port}`;
    writeFileSync(path.join(this.folder, 'app.ini'), this.configuration(port));

    this.server = this.run('web');
    await eventually(async () => this.server.ended || (await fetch(`${this.url}/api/v1/version`)).ok);
    if (this.server.ended)
      throw new Error(`Gitea did not start:\n${this.server.stdout}${this.server.stderr}`);
    const account = ['--username', 'keeper', '--password', PASSWORD, '--email', 'keeper@example.com'];
    const made = await this.run('admin', 'user', 'create', ...account, '--admin', '--access-token').result;
    this.adminToken = /\b[0-9a-f]{40}\b/.exec(made.stdout)[0];
    for (const username of ['bot', 'reviewer', 'visitor']) {
      const user = {
        username,
        password: PASSWORD,
        email: `${username}@example.com`,
        must_change_password: false,
      };
      await this.api('POST', '/admin/users', user);
    }
    await this.api('POST', '/orgs', { username: 'acme' });
    const response = await fetch(`${this.url}/api/v1/users/bot/tokens`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`bot:${PASSWORD}`)}`, 'content-type': 'application/json' },
      body: JSON.stringify({
        name: 'test',
        scopes: ['write:repository', 'write:issue', 'read:user', 'read:organization'],
      }),
    });
    this.token = ((await response.json()) as { sha1: string }).sha1;
  }

  /** Gitea refuses to run as root. */
  private run(...args: string[]): RunningCommand {
    const asNobody =
      process.getuid() === 0 ? ['unshare', '--user', '--map-user=65534', '--map-group=65534'] : [];
    const [program, ...rest] = [
      ...asNobody,
      findGitea(),
      '--config',
      path.join(this.folder, 'app.ini'),
      ...args,
    ];
    return new RunningCommand(program, rest, { cwd: this.folder, env: scrubbedEnvironment(this.folder) });
  }

  private configuration(port: number): string {
    return `WORK_PATH = ${this.folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${this.url}/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = ${this.pageSize}
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`;
  }
}

export class OnGitea extends Hosted {
  readonly root = `/repos/${this.path}`;

  constructor(
    private readonly gitea: Gitea,
    repository: string,
    files?: Record<string, string>,
  ) {
    super(repository, `${gitea.url.replace('//', `//keeper:${gitea.adminToken}@`)}/${repository}.git`, files);
  }

  connect(clone: Repository): void {
    clone.git('remote', 'add', 'origin', `${this.gitea.url}/${this.path}.git`);
  }

  async pulls() {
    return (await this.gitea.list(`${this.root}/pulls?state=all`)).map(
      ({ number, state, merged, head, body }) => ({
        number,
        state: merged ? 'merged' : state,
        head: head.sha,
        body,
      }),
    );
  }

  async report(commit, context, state, description = '') {
    await this.gitea.api('POST', `${this.root}/statuses/${commit}`, { context, state, description });
  }

  async statusOf(commit) {
    const statuses = await this.gitea.list(`${this.root}/commits/${commit}/statuses`);
    return statuses
      .toSorted((one, other) => one.id - other.id)
      .findLast(({ context }) => context === 'countersign')?.status;
  }

  async approve(number, who) {
    await this.gitea.api('POST', `${this.root}/pulls/${number}/reviews`, { event: 'APPROVED' }, who);
  }

  async commentOnLine(number, who, file, line, body) {
    const review = { event: 'COMMENT', comments: [{ path: file, new_position: line, body }] };
    await this.gitea.api('POST', `${this.root}/pulls/${number}/reviews`, review, who);
  }

  async lineComments(number) {
    const comments = [];
    for (const { id } of await this.gitea.list(`${this.root}/pulls/${number}/reviews`))
      comments.push(...(await this.gitea.api('GET', `${this.root}/pulls/${number}/reviews/${id}/comments`)));
    return comments.map(({ user, body }) => ({ who: user.login, body }));
  }

  /** Gitea refuses while it works out whether it can merge. */
  async merge(number, style) {
    await eventually(async () => {
      if ((await this.gitea.api('GET', `${this.root}/pulls/${number}`)).merged) return;
      await this.gitea.api('POST', `${this.root}/pulls/${number}/merge`, { Do: style, force_merge: true });
    });
  }

  async openIssue(who, title, body) {
    return (await this.gitea.api('POST', `${this.root}/issues`, { title, body }, who)).number;
  }

  /** Gitea lets only a writer label, so the visitor is one for that moment. */
  async label(number, who) {
    const grant = (permission) =>
      who === 'visitor' && this.gitea.api('PUT', `${this.root}/collaborators/visitor`, { permission });
    await grant('write');
    await this.gitea.api('POST', `${this.root}/issues/${number}/labels`, { labels: ['countersign'] }, who);
    await grant('read');
  }

  async comment(number, who, body) {
    await this.gitea.api('POST', `${this.root}/issues/${number}/comments`, { body }, who);
  }

  async issue(number) {
    const { state } = await this.gitea.api('GET', `${this.root}/issues/${number}`);
    const comments = await this.gitea.api('GET', `${this.root}/issues/${number}/comments`);
    return {
      isOpen: state === 'open',
      comments: comments.map(({ user, body }) => ({ who: user.login, body })),
    };
  }
}
