import { existsSync } from 'node:fs';
import { TestProject } from '../../checks/testing/test-project';
import { temporaryDirectory, TestRepository } from '../../git/testing';
import { TestSession } from '../testing';
import { resolveUrl } from './declarations';

const GIT = 'git -c protocol.file.allow=always -c user.name=A -c user.email=a@example.com';

async function withSubmodule() {
  const library = await TestRepository.create({ version: '1', '.gitignore': 'out\n' });
  const user = await TestRepository.create();
  user.sh(`${GIT} submodule -q add ${library.directory} lib; git commit -qm Library`);
  return { library, user, session: await TestSession.create(user) };
}

it('fills a submodule, and lands a bump that the user’s checkout follows', async () => {
  const { library, user, session } = await withSubmodule();
  expect([
    session.read('lib/version'),
    session.sh('git status --porcelain'),
    await session.leftOut(),
  ]).toEqual(['1', '', []]);
  const slot = temporaryDirectory();
  expect(await session.check('cat lib/version', slot)).toBe('1');
  const next = await library.commit({ version: '2' });
  session.sh('cd lib; git fetch -q; git checkout -q origin/main; touch out');
  expect(await session.check('cat lib/version; git -C lib rev-list --count HEAD', slot)).toBe('22');
  await session.land();
  expect(user.sh('git rev-parse main:lib; git status --porcelain; cat lib/version')).toBe(`${next}\n2`);

  await session.restore(session.start);
  expect([session.read('lib/version'), await session.leftOut()]).toEqual(['1', []]);
  expect(await (await session.open()).filledSubmodules()).toEqual([]);
});

it('gives one the tags that the user has fetched since, so that a bump needs no network', async () => {
  const { library, user, session } = await withSubmodule();
  await library.commit({ version: '2' });
  user.sh(`git -C ${library.directory} tag v2; git -C lib fetch -q --tags`);
  await (await session.open()).remove();
  await session.open();
  expect(session.sh('cd lib; git checkout -q v2; cat version')).toBe('2');
});

it('blocks an edit or an unpublished commit in one, and never overwrites them', async () => {
  const { library, user, session } = await withSubmodule();
  session.sh('cd lib; echo x > version; git config core.fsmonitor "touch ../ran"');
  expect((await session.snapshot()).leftOut).toEqual([
    { kind: 'SUBMODULE_EDITED', path: 'lib', detail: 'version' },
  ]);
  expect(existsSync(session.path('ran'))).toBe(false);
  await library.commit({ version: '2' });
  user.sh('git -C lib pull -q; git commit -qam Bump');
  await expect(session.merge()).rejects.toThrow('no checkpoint holds: lib');

  session.sh(`cd lib; git config --unset core.fsmonitor; ${GIT} commit -qam Mine`);
  expect(await session.leftOut()).toEqual(['SUBMODULE_UNPUBLISHED lib']);
  expect(session.checkpoint).toEqual(session.start);
});

it('lands one that is added and one that is removed, and carries the new one to another machine', async () => {
  const { user, session } = await withSubmodule();
  const added = await TestRepository.create({ name: 'new' });
  session.sh(`${GIT} submodule -q add ${added.directory} deps/new; git rm -qf lib`);
  expect(await session.leftOut()).toEqual([]);
  expect(await session.recordedPaths()).toEqual(['.gitmodules', 'deps/new']);

  const other = await TestSession.create(user);
  await other.store.unpack(await session.store.pack(session.checkpoint.commit, [session.baseCommit]));
  await other.restore(session.checkpoint);
  expect([other.read('deps/new/name'), existsSync(other.path('lib'))]).toEqual(['new', false]);
  await session.land();
  expect(user.sh('git rev-parse main:deps/new')).toBe(added.sh('git rev-parse main'));
});

it('fills nested ones from their URLs, and leaves one empty that the user never had and cannot get', async () => {
  const { user: middle, library } = await withSubmodule();
  const top = await TestRepository.create();
  top.sh(`${GIT} submodule -q add ${middle.directory} middle; ${GIT} submodule -q add ${library.directory} gone
    git config -f .gitmodules submodule.gone.url ./nowhere; git commit -qam Both; git submodule -q deinit -f --all; rm -rf .git/modules`);
  const session = await TestSession.create(top);
  expect(await session.check('cat middle/lib/version; ls gone')).toBe('1');
  session.write({ 'middle/lib/new': 'x', 'gone/x': 'x' });
  expect(await session.leftOut()).toEqual(['SUBMODULE_EDITED gone', 'SUBMODULE_EDITED middle']);
  await expect(session.commit({ 'middle/a': '1' })).rejects.toThrow('middle is a submodule');
});

it('is put back for each check, without another setup', async () => {
  const library = await TestRepository.create({ 'src/version': '1' });
  const count = `${temporaryDirectory()}/count`;
  const project = await TestProject.create({ a: '1' }, { setup: `echo ran >> ${count}` });
  project.user.sh(`${GIT} submodule -q add ${library.directory} lib; git commit -qm Library`);
  for (let round = 0; round < 3; round++) {
    const { output } = await project.check('cat lib/src/*; echo x > lib/src/version; echo y > lib/src/more');
    expect(output.split('\n').at(-1)).toBe('1');
  }
  expect(project.user.sh(`cat ${count}`)).toBe('ran');
});

it.each([
  ['../b.git', 'https://example.com/team/a.git/', 'https://example.com/team/b.git'],
  ['../../other/b', 'git@example.com:team/a', 'git@example.com:other/b'],
  ['./b', '/srv/a', '/srv/a/b'],
])('resolves %s against %s', (url, parent, expected) => {
  expect(resolveUrl(url, parent)).toBe(expected);
});
