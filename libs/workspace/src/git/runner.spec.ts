import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Git } from './git';
import { temporaryDirectory, TestRepository } from './testing';

let git: Git;

const shell = (script: string) => ['-c', `alias.run=!${script}`, 'run'];
/** The alias's shell is git's child. */
const GIT_PARENT = '$(ps -o ppid= -p $PPID)';
const starter = async () => Number(await git.text(shell(`echo ${GIT_PARENT}`)));

beforeAll(async () => ({ git } = await TestRepository.create()));
beforeEach(async () => {
  let calls = 0;
  while ((await starter()) === process.pid) expect(++calls).toBeLessThan(30);
});

it('gives each of many calls its own input, environment and result', async () => {
  const calls = Array.from({ length: 10 }, (_, index) => ({
    input: Buffer.alloc(300_000, 0xf0 + index),
    env: { CODE: String(index) },
  }));
  const results = await Promise.all(
    calls.map((call) => git.attempt(shell('cat; printf $CODE >&2; exit $CODE'), call)),
  );
  expect(
    results.map(({ exitCode, stderr, stdout }, index) => [
      exitCode,
      stderr,
      stdout.equals(calls[index].input),
    ]),
  ).toEqual(calls.map((_, index) => [index, String(index), true]));
});

it('names the cause when git cannot start, and goes on', async () => {
  const before = await starter();
  await expect(new Git(path.join(temporaryDirectory(), 'gone')).text(['status'])).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  await expect(git.text(['status'], { env: { PATH: temporaryDirectory() } })).rejects.toThrow('is on PATH');
  await expect(git.text(['a\0b'])).rejects.toThrow('null bytes');
  expect(await starter()).toBe(before);
});

it('fails a call whose runner is killed, does not repeat it, and runs the next', async () => {
  const runner = await starter();
  const call = git.text(shell(`echo once >> runs; kill -9 ${runner}`));
  await expect(call).rejects.toThrow('ended by SIGKILL');
  expect(readFileSync(path.join(git.directory, 'runs'), 'utf8')).toBe('once\n');
  expect(await starter()).not.toBe(runner);
});

it('gives up at a time limit, without waiting for what git has started', async () => {
  const call = git.text(shell('until [ -e answered ]; do sleep 0.05; done'), { timeoutMs: 50 });
  await expect(call).rejects.toThrow('no answer within');
  await git.text(shell('touch answered'));
});
