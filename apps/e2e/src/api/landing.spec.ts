import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createFolder, eventually, startCountersign } from '../harness';
import { addProject, codes, LINES, mutate } from './testing/sessions';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

async function approved(files?) {
  const project = await addProject(countersign, files);
  const session = await project.start('Edit the top\n\nPrivate detail', { description: 'Because.' });
  await session.replace('line 1\n', 'top\n');
  await session.ready();
  return { ...project, session };
}

/** Rules whose check waits for as long as a file exists. */
function holdableCheck() {
  const file = path.join(createFolder('hold'), 'hold');
  return {
    files: { 'countersign.yml': `checks:\n  test: while test -e ${file}; do sleep 0.05; done\n` },
    hold: () => writeFileSync(file, ''),
    release: () => rmSync(file),
  };
}

const running = (session) =>
  eventually(async () => (await session.get()).validations.at(-1).status === 'RUNNING');

it("makes one commit as the user, and keeps the user's own work", async () => {
  const { session, repository } = await approved();
  repository.write('staged.md', 'staged');
  repository.git('add', 'staged.md');
  repository.write('untracked.md', 'untracked');
  const { landedCommit, tree, summary } = await session.land();

  expect(repository.git('log', '-1', '--format=%H %T %an%n%B')).toBe(
    `${landedCommit} ${tree} Test User\nEdit the top\n\nBecause.\n\nCountersign-Session: ${session.id}`,
  );
  expect(repository.git('status', '--porcelain')).toBe('A  staged.md\n?? untracked.md');
  expect(summary.narrative).toContain('Landed on main');
  expect((await session.land()).landedCommit).toBe(landedCommit);
  await eventually(() =>
    existsSync(path.join(countersign.home, 'logs/change-sessions', `${session.id}.json`)),
  );
});

it('refuses to overwrite an edit of the user, and lands once it is out of the way', async () => {
  const { session, repository } = await approved();
  repository.write('a.txt', 'mine\n');
  expect((await session.land()).blockers).toEqual([
    expect.objectContaining({ code: 'TARGET_BUSY', message: expect.stringContaining('a.txt') }),
  ]);
  expect(repository.read('a.txt')).toBe('mine\n');
  repository.git('checkout', 'a.txt');
  expect((await session.land()).status).toBe('LANDED');
});

it('merges a moved target, and checks the merged tree before it lands', async () => {
  const { session, repository } = await approved();
  repository.commit('Edit below', { 'a.txt': LINES.replace('line 50\n', 'below\n') });
  const { validations, reviews } = await session.land();
  expect(repository.read('a.txt')).toMatch(/^top\n[^]*below\n/);
  expect(validations.at(-1)).toMatchObject({
    status: 'PASSED',
    tree: repository.git('rev-parse', 'HEAD^{tree}'),
  });
  expect(reviews.at(-1)).toMatchObject({ carried: true, outdated: false });
});

it('does not land two changes that pass only apart', async () => {
  const { session, repository } = await approved({
    'countersign.yml': "checks:\n  test: '! grep -q top a.txt || test ! -f other'\n",
  });
  const head = repository.commit('Add other', { other: '' });
  expect(codes(await session.land())).toEqual(['CHECK_FAILED']);
  expect(repository.git('rev-parse', 'HEAD')).toBe(head);
});

it('leaves a conflict in the workspace, and asks again once it is resolved', async () => {
  const { session, repository } = await approved();
  repository.commit('Edit the top too', { 'a.txt': LINES.replace('line 1\n', 'theirs\n') });
  expect(codes(await session.land())).toContain('CONFLICT');
  expect(session.read('a.txt')).toContain('<<<<<<<');
  await session.ready();
  await expect(session.land()).rejects.toMatchObject({ code: 'GATE_CLOSED' });

  session.write('a.txt', 'both\n');
  expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
  await session.approve();
  await session.land();
  expect(repository.read('a.txt')).toBe('both\n');
});

it('queues landings on one branch', async () => {
  const { start, repository } = await addProject(countersign);
  const sessions = await Promise.all(
    ['x', 'y', 'z'].map(async (name) => {
      const session = await start(name);
      await session.create(`${name}.txt`, name);
      await session.ready();
      return session;
    }),
  );
  const results = await Promise.all(sessions.map((session) => session.land()));
  expect(results.map((result) => result.status)).toEqual(['LANDED', 'LANDED', 'LANDED']);
  expect(repository.git('log', '--first-parent', '--format=%s').split('\n').sort()).toEqual([
    'Start',
    'x',
    'y',
    'z',
  ]);
  expect(repository.git('status', '--porcelain')).toBe('');
});

it('checks waiting landings side by side, drops the one that fails, and goes on after a crash', async () => {
  const { files, hold, release } = holdableCheck();
  const rules = `${files['countersign.yml'].trimEnd()}; ! test -e a.md -a -e clash.md\n`;
  const { start, repository } = await addProject(countersign, { 'countersign.yml': rules });
  const sessions = await Promise.all(
    ['a', 'clash', 'c', 'd'].map(async (name) => {
      const session = await start(name);
      await session.create(`${name}.md`, name);
      await session.ready();
      return session;
    }),
  );
  repository.commit('Move', { 'other.md': '' });
  hold();
  for (const session of sessions) await session.call('landSession');
  await Promise.all(sessions.map(running));
  expect(await Promise.all(sessions.map((session) => session.get('queuePlace')))).toEqual(
    [1, 2, 3, 4].map((queuePlace) => ({ queuePlace })),
  );

  await countersign.kill();
  release();
  await countersign.start();
  const [a, clash, c, d] = await Promise.all(sessions.map((session) => session.settled()));
  expect(codes(clash)).toEqual(['CHECK_FAILED']);
  expect(repository.git('log', '--format=%s').split('\n')).toEqual(['d', 'c', 'a', 'Move', 'Start']);
  for (const { landedCommit, validations } of [a, c, d]) {
    const tree = repository.git('rev-parse', `${landedCommit}^{tree}`);
    expect(validations.filter((one) => one.tree === tree)).toMatchObject([{ status: 'PASSED' }]);
  }
});

it('gives up after three lost races, and offers a retry', async () => {
  const folder = createFolder('turns');
  const check = `while test -e ${folder}/$(cat turn); do sleep 0.05; done`;
  const { session, repository } = await approved({
    'countersign.yml': `checks:\n  test: ${check}\n`,
    turn: '0',
  });
  for (const turn of ['1', '2', '3']) writeFileSync(path.join(folder, turn), '');
  repository.commit('Move', { turn: '1' });
  await session.call('landSession');
  for (const turn of [1, 2, 3]) {
    await eventually(async () => (await session.get()).validations.length > turn);
    repository.commit('Move', { turn: String(turn + 1) });
    rmSync(path.join(folder, String(turn)));
  }
  expect(codes(await session.settled())).toEqual(['TARGET_BUSY']);
  expect((await session.land()).status).toBe('LANDED');
});

it('says what to do without a git identity', async () => {
  const { session, repository } = await approved();
  repository.git('config', '--remove-section', 'user');
  repository.git('config', 'user.useConfigOnly', 'true');
  await session.validate();
  expect((await session.land()).blockers[0].message).toContain('user.name');
});

describe('commit hooks', () => {
  async function hooked(name, script) {
    const { start, repository } = await addProject(countersign);
    repository.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
    const session = await start();
    await session.create('b.txt', 'untidy\n');
    return { session, repository, result: await session.validate() };
  }

  it('block with their output', async () => {
    const { result } = await hooked('pre-commit', 'echo no way; exit 1');
    expect(codes(result)).toContain('HOOK_FAILED');
    expect(result.validations.find((one) => one.kind === 'HOOKS').stdout).toContain('no way');
  });

  it('have their edits checked and approved', async () => {
    const { session, repository, result } = await hooked('pre-commit', 'echo tidy > b.txt; git add b.txt');
    expect(codes(result)).toEqual(['NOT_APPROVED']);
    expect(result.checkpoints.at(-1).kind).toBe('HOOKS');
    await session.approve();
    await session.land();
    expect(repository.read('b.txt')).toBe('tidy\n');
  });

  it('block when they edit a third time', async () => {
    const { result } = await hooked('pre-commit', 'echo more >> b.txt; git add b.txt');
    expect(codes(result)).toContain('HOOK_FAILED');
    expect(result.checkpoints.filter((one) => one.kind === 'HOOKS')).toHaveLength(2);
  });

  it('judge and amend the message', async () => {
    const { session, repository, result } = await hooked(
      'commit-msg',
      'grep -q ^fix: "$1" && echo "Seen-by: hook" >> "$1"',
    );
    expect(codes(result)).toContain('HOOK_FAILED');
    await session.call('setCommitMessage', 'SetCommitMessageInput', { message: 'fix: add b' });
    await session.ready();
    await session.land();
    expect(repository.git('log', '-1', '--format=%B')).toBe(
      `fix: add b\n\nCountersign-Session: ${session.id}\nSeen-by: hook`,
    );
  });
});

it('follows its branch through a rename, and is then approved again', async () => {
  const { session, repository, id: projectId } = await approved();
  repository.git('branch', '-m', 'trunk');
  await mutate(countersign, 'setTargetBranch', 'SetTargetBranchInput', { projectId, targetBranch: 'trunk' });
  await expect(session.land()).rejects.toThrow('NOT_APPROVED');
  await session.approve();
  expect((await session.land()).landedCommit).toBe(repository.git('rev-parse', 'trunk'));
});

it('says why an interrupted landing cannot be recovered yet, and then finishes it', async () => {
  const { session, repository } = await approved();
  const writing = path.join(createFolder('filter'), 'writing');
  const once = `test -e ${writing}.done || { touch ${writing}; while test -e ${writing}; do sleep 0.05; done; }`;
  // The filter also runs for the workspace, and only the user's own checkout is to be caught half written.
  repository.git('config', 'filter.slow.smudge', `test "$(pwd -P)" != ${repository.path} || ${once}; cat`);
  repository.write('.git/info/attributes', 'a.txt filter=slow\n');
  await session.validate();
  await session.call('landSession');
  await eventually(() => existsSync(writing));
  await countersign.kill();
  renameSync(repository.path, `${repository.path}-away`);
  renameSync(writing, `${writing}.done`);
  await countersign.start();
  await eventually(async () =>
    JSON.stringify(await session.get('timeline { nodes { summary } }')).includes('cannot go on yet'),
  );
  expect((await session.get()).blockers[0].message).toContain(`is no longer at ${repository.path}`);

  renameSync(`${repository.path}-away`, repository.path);
  expect((await session.land()).status).toBe('LANDED');
  expect(repository.git('status', '--porcelain')).toBe('');
});

it('finishes a landing that a crash cut short, once', async () => {
  const { files, hold, release } = holdableCheck();
  const { session, repository } = await approved(files);
  repository.commit('Move', { 'other.txt': '' });
  hold();
  await session.call('landSession');
  await running(session);
  await countersign.kill();
  release();
  await countersign.start();
  expect(await session.settled()).toMatchObject({ status: 'LANDED', journalFaults: [] });
  expect(repository.git('log', '--format=%s')).toBe('Edit the top\nMove\nStart');
});
