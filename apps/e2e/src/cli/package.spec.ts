import { stringify } from 'yaml';
import { chunk, SETTINGS } from '../api/testing/packages';
import { createRepository, startCountersign } from '../harness';

it('takes a package from a file to its landing, then undoes a chunk and the whole while later work stays', async () => {
  const countersign = await startCountersign({ settings: SETTINGS });
  const repository = createRepository({
    'countersign.yml': "checks:\n  test: 'true'\n",
    'developer.sh': 'echo done > $key.txt',
    'qa.sh': 'pass',
  });
  const cli = async (args, input?) => {
    const result = await countersign.cli([...args, '--json'], { cwd: repository.path, input });
    expect(result).toMatchObject({ code: 0 });
    return result.json();
  };

  const { shortId } = await cli(
    ['package', 'import', '-'],
    stringify({ title: 'Export', chunks: [chunk('api'), chunk('page')] }),
  );
  expect(await cli(['next'])).toMatchObject({
    command: `countersign package approve ${shortId}`,
    needsApproval: true,
  });
  expect((await cli(['prompt', shortId, 'api'])).text).toContain('Write api.txt');
  const review = await cli(['package', 'approve', shortId, '--follow']);
  expect((await cli(['chunk', 'show', shortId, 'api'])).verdict.verdict).toBe('PASS');
  await cli(['land', review.reviewSession.id, '--yes']);
  expect((await cli(['package', 'report', shortId])).report).toMatch(
    /Details[^]*Good[^]*Bad[^]*Ugly[^]*Validation[^]*Next/,
  );
  await cli(['verify', 'HEAD~1..HEAD']);
  await cli(['verify', 'HEAD~1..HEAD^2']);

  repository.commit('Later', { 'later.txt': 'later\n' });
  const present = () => ['api.txt', 'page.txt', 'later.txt'].filter((file) => repository.exists(file));
  await cli(['undo', shortId, '--chunk', 'page', '--yes']);
  expect(present()).toEqual(['api.txt', 'later.txt']);
  await cli(['undo', shortId, '--yes']);
  expect(present()).toEqual(['later.txt']);
  await countersign.stop();
});
