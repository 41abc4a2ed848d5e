import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { createFolder, createRepository, ROOT } from '../harness';
import { Account, IS_ROOT } from './testing/account';
import { pathWithNode } from './testing/nodes';

// Each pair of route, Node and user occurs once. Installing from git builds everything, so it is done only once.
const asRoot = IS_ROOT ? it : it.skip;
const PATHS = { 20: pathWithNode(20), 24: pathWithNode(24) };

describe("from npm pack's tarball", () => {
  let tarball: string;

  beforeAll(() => {
    const folder = createFolder('packed');
    chmodSync(folder, 0o755);
    execFileSync('npm', ['pack', '--pack-destination', folder], { cwd: ROOT, stdio: 'pipe' });
    tarball = path.join(folder, readdirSync(folder)[0]);
  });

  it('works for an ordinary user on Node 20, who has to fetch a newer one', async () => {
    const user = new Account('ordinary', PATHS[20]);
    await user.run(['npm', 'install', '-g', tarball]);
    await expectMainJob(user, 20);
  });

  asRoot('works for root on Node 24', async () => {
    const root = new Account('root', PATHS[24]);
    await root.run(['npm', 'install', '-g', tarball]);
    await expectMainJob(root, 24);
  });

  it('ships the demo and the schemas', async () => {
    const user = new Account('ordinary', PATHS[24]);
    await user.run(['npm', 'install', '-g', tarball]);
    const { workPackage, commits } = (await user.run(['countersign', 'demo', '--json'])).json();

    expect(workPackage.status).toBe('COMPLETED');
    expect(commits).toMatchObject([{ status: 'VERIFIED' }]);
    expect(existsSync(path.join(user.home, '.countersign'))).toBe(false);
    expect(readdirSync(path.join(user.prefix, 'lib/node_modules/countersign/schemas'))).toContain(
      'config.schema.json',
    );
  });
});

describe('from a git URL', () => {
  let installer: Account;

  beforeAll(async () => {
    installer = new Account('root', PATHS[20]);
    await installer.run(['npm', 'install', '-g', '--install-links', `git+file://${snapshotOfSource()}`]);
  });

  asRoot('works for root on Node 20', () => expectMainJob(installer, 20));

  it('works for an ordinary user on Node 24', () =>
    expectMainJob(new Account('ordinary', PATHS[24], installer.prefix), 24));
});

/** A repository with the files as they are now, committed or not. */
function snapshotOfSource(): string {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const snapshot = createRepository({});
  for (const file of listed.split('\0').filter((name) => name && existsSync(path.join(ROOT, name))))
    cpSync(path.join(ROOT, file), path.join(snapshot.path, file));
  snapshot.commit('Snapshot');
  return snapshot.path;
}

/** A change that fails its check stays out, the corrected one lands, and the Action Center is served. */
async function expectMainJob(account: Account, nodeMajor: number): Promise<void> {
  // The check also shows that a project's commands get the user's Node, and not Countersign's.
  const project = createRepository({
    'countersign.yml': `checks:\n  test: node --version | grep ^v${nodeMajor} && ! grep broken value.txt\n`,
    'value.txt': 'one\n',
  });
  account.own(project.path);
  const countersign = async (args: string[], code = 0) =>
    (await account.run(['countersign', '--json', ...args], project.path, code)).json();
  try {
    const { id, blockers } = await countersign(
      ['exec', 'Change it', '--', 'sh', '-c', 'echo broken > value.txt'],
      1,
    );
    expect(blockers.map(({ code }) => code)).toContain('CHECK_FAILED');
    await countersign(['exec', '--session', id, '--', 'sh', '-c', 'echo two > value.txt']);
    expect((await countersign(['land', id, '--yes'])).status).toBe('LANDED');
    expect(project.read('value.txt')).toBe('two\n');

    const page = await fetch(new URL('/', (await countersign(['open'])).link));
    expect(await page.text()).toMatch(/<script src="main-.*\.js"/);
  } finally {
    await countersign(['stop']);
  }
}
