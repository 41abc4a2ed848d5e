import { TestSession } from './testing';

async function workspaceWithEdit() {
  const session = await TestSession.create({ a: '1' });
  session.write({ a: '2' });
  const git = (line: string) => session.git.text(line.split(' '));
  const found = async () => {
    await session.snapshot();
    return (await session.open()).gitOnlyWork();
  };
  return { session, git, found };
}

describe('work that only a workspace’s .git holds', () => {
  it('is not what was staged or committed just as it is on disk', async () => {
    const { git, found } = await workspaceWithEdit();
    await git('add a');
    expect(await found()).toEqual([]);
    await git('commit -m Mine');
    expect(await found()).toEqual([]);
  });

  it('is a branch that is not checked out, loose or packed', async () => {
    const { git, found } = await workspaceWithEdit();
    await git('switch --create try/this');
    await git('commit --all -m Mine');
    expect(await found()).toEqual([]);
    await git('switch session');
    expect(await found()).toEqual(['refs/heads/try/this']);
    for (let index = 0; index < 40; index++) await git(`branch ${'a'.repeat(100)}${index}`);
    await git('pack-refs --all');
    expect(await found()).toEqual(['refs/heads/try/this']);
  });

  it('is a commit that only a tag holds', async () => {
    const { git, found } = await workspaceWithEdit();
    await git('commit --all -m Mine');
    await git('tag keep');
    await git('reset --hard HEAD~');
    expect(await found()).toEqual(['refs/tags/keep']);
  });

  it.each(['switch session', 'switch --detach'])(
    'is a version that a later commit replaced, after %s',
    async (line) => {
      const { session, git, found } = await workspaceWithEdit();
      await git(line);
      await git('commit --all -m First');
      session.write({ a: '3' });
      await git('commit --all -m Second');
      expect(await found()).toEqual(['the commits of HEAD']);
    },
  );

  it('is a staged file that is no longer on disk', async () => {
    const { session, git, found } = await workspaceWithEdit();
    session.write({ b: 'staged' });
    await git('add b');
    session.write({ b: null });
    expect(await found()).toEqual(['the index']);
  });
});
