import path from 'node:path';
import { Git } from './git';
import { temporaryDirectory, TestRepository } from './testing';

describe('Git', () => {
  it('is not redirected by inherited GIT_ variables', async () => {
    const repository = await TestRepository.create();
    process.env['GIT_DIR'] = temporaryDirectory();
    const git = new Git(repository.directory);
    delete process.env['GIT_DIR'];
    expect(await git.text(['rev-parse', '--absolute-git-dir'])).toBe(repository.path('.git'));
  });

  it('passes bytes in and out unchanged', async () => {
    const { git } = await TestRepository.create();
    const input = Buffer.from([0, 0xe9, 13, 10, 0xff]);
    const blob = await git.text(['hash-object', '-w', '--stdin'], { input });
    expect(await git.bytes(['cat-file', 'blob', blob])).toEqual(input);
  });

  it('names the command and the cause of a failure, also when its input went unread', async () => {
    const { git } = await TestRepository.create();
    const call = git.text(['-c', 'a.b=c', 'cat-file', 'blob', 'nowhere'], { input: Buffer.alloc(1_000_000) });
    await expect(call).rejects.toThrow(/git cat-file failed.*nowhere/);
  });

  it('tells a missing folder from a missing git', async () => {
    const git = new Git(path.join(temporaryDirectory(), 'gone'));
    await expect(git.text(['status'])).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});
