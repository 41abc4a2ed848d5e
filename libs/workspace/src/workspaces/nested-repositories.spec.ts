import { TestRepository } from '../git/testing';
import { TestSession } from './testing';

it('names the repositories inside a workspace whose commits are nowhere else', async () => {
  const session = await TestSession.create({ a: '1', '.gitignore': 'ignored/\n' });
  const { directory: origin } = await TestRepository.create({ b: '2' });
  const git = (line: string) => session.git.text(line.split(' '));
  const commitIn = (folder: string) =>
    git(`-C ${folder} -c user.name=A -c user.email=a@example.com commit --allow-empty -m Mine`);
  for (const folder of ['empty', 'made', 'ignored/made']) await git(`init ${folder}`);
  for (const folder of ['ignored/cloned', 'ignored/changed']) await git(`clone ${origin} ${folder}`);
  for (const folder of ['made', 'ignored/made', 'ignored/changed']) await commitIn(folder);
  for (const folder of ['ignored/bare.git', 'fixture.git']) await git(`clone --bare made ${folder}`);

  await session.snapshot();
  expect((await (await session.open()).nestedRepositoriesWithWork()).sort()).toEqual([
    'ignored/bare.git',
    'ignored/changed',
    'ignored/made',
    'made',
  ]);
});
