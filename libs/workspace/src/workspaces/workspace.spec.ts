import { existsSync } from 'node:fs';
import { TestRepository, writeFiles } from '../git/testing';
import { TestSession } from './testing';

describe('opening a workspace', () => {
  it("rebuilds it from the checkpoint, and git there shows the session's change", async () => {
    const session = await TestSession.create({ 'app/a': '1', b: '1' }, { subdirectory: 'app' });
    session.write({ 'app/a': '2', new: 'n' });
    await session.snapshot();
    await (await session.open()).remove();
    expect([session.directory, session.stateDirectory].filter(existsSync)).toEqual([]);

    const workspace = await session.open();
    expect(workspace.projectDirectory).toBe(session.path('app'));
    expect(session.read('app/a')).toBe('2');
    expect(await session.git.text(['status', '--short', '--branch'])).toBe('## session\n M app/a\n?? new');
  });

  it.each([
    ['no .git', { '.git': null }],
    ['a garbled HEAD', { '.git/HEAD': 'garbage' }],
    ['a garbled index', { '.git/index': 'garbage' }],
    ['no link to the store', { '.git/objects/info/alternates': null }],
  ])('repairs %s and keeps uncommitted edits', async (_, damage) => {
    const session = await TestSession.create({ a: '1' });
    session.write({ a: 'edited', ...damage });
    await session.open();
    expect(await session.git.text(['status', '--short'])).toBe(' M a');
  });

  it.each([
    ['a lost state directory', { '.': null }],
    ['a lock left by a crash', { 'git/index.lock': '' }],
    ['a garbled index', { 'git/index': 'garbage' }],
  ])('still records uncommitted edits after %s', async (_, damage) => {
    const session = await TestSession.create({ a: '1' });
    session.write({ a: 'edited' });
    writeFiles(session.stateDirectory, damage);
    await session.snapshot();
    expect(await session.recorded('a')).toBe('edited');
  });

  it("keeps an agent's stash, config and branches away from the user's repository", async () => {
    const repository = await TestRepository.create({ a: '1' });
    repository.write({ a: 'stashed' });
    await repository.git.text(['stash']);
    const state = (): Promise<string[]> =>
      Promise.all([repository.git.text(['show-ref']), repository.git.text(['config', '--local', '--list'])]);
    const before = await state();

    const session = await TestSession.create(repository);
    expect((await session.git.attempt(['stash', 'pop'])).exitCode).not.toBe(0);
    await session.git.text(['commit', '--allow-empty', '-m', 'Mine']);
    await session.git.text(['config', 'user.name', 'Agent']);
    await session.git.text(['branch', '-f', 'main']);
    expect(await state()).toEqual(before);
  });

  it('has a readable history when the source is shallow', async () => {
    const origin = await TestRepository.create({ a: '1' });
    const tip = await origin.commit({ a: '2' });
    const shallow = await TestRepository.create();
    await shallow.git.text(['pull', '--depth=1', origin.directory, 'main']);
    const session = await TestSession.create(shallow);
    expect(await session.git.text(['rev-list', 'HEAD'])).toBe(tip);
  });

  it('works on SHA-256 repositories', async () => {
    const session = await TestSession.create({ 'd/a': '1' }, { objectFormat: 'sha256' });
    const { commit } = await session.commit({ 'd/b': '2' });
    expect((await session.snapshot()).commit).toBe(commit);
    await session.restore(session.start);
    expect(await session.git.text(['status', '--short'])).toBe('');
  });
});
