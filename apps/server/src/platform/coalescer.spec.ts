import { Coalescer } from './coalescer';

it('shares a run among calls, but never one that began before the call', async () => {
  const coalescer = new Coalescer<number>();
  const [begun, mayEnd] = [Promise.withResolvers(), Promise.withResolvers()];
  let runs = 0;
  const work = async () => {
    const run = ++runs;
    begun.resolve();
    await mayEnd.promise;
    return run;
  };
  const early = [coalescer.run('a', work), coalescer.run('a', work)];
  await begun.promise;
  const late = [coalescer.run('a', work), coalescer.run('a', work)];
  expect(await coalescer.run('b', async () => 0)).toBe(0);
  mayEnd.resolve();
  expect(await Promise.all([...early, ...late])).toEqual([1, 1, 2, 2]);
});

it('runs again after a failure', async () => {
  const coalescer = new Coalescer<string>();
  await expect(coalescer.run('a', () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  expect(await coalescer.run('a', async () => 'yes')).toBe('yes');
});
