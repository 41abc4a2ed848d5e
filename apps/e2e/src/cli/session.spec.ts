import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, RunningCommand, ROOT, startCountersign } from '../harness';
import { blockersOf, createProject, exec, sessionOf } from './testing/fixture';

let countersign: Countersign;
beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const session = (...args: string[]) => countersign.cli(['session', ...args]);

it('lists, filters and pages, and keeps control characters in text harmless', async () => {
  const project = createProject();
  expect((await countersign.cli(['project', 'add', project.path])).stdout).toContain('Checks: test.');
  const start = async (prompt: string) =>
    sessionOf(await session('start', prompt, '--repo', project.path, '--json'));
  const [older, newer] = [await start('Older'), await start('Newer')];
  const list = (...args: string[]) => session('list', '--repo', project.path, ...args);

  const firstPage = (await list('--limit', '1')).stdout;
  expect(firstPage).toMatch(new RegExp(`${newer.shortId} +no changes yet.* Newer`));
  const cursor = /--after '?([^'\n]+)/.exec(firstPage)?.[1] ?? '';
  expect((await list('--after', cursor, '--json')).json()).toMatchObject({ nodes: [{ id: older.id }] });
  expect((await list('--search', 'Older', '--json')).json()).toMatchObject({ nodes: [{ id: older.id }] });
  expect((await list('--status', 'landed,failed')).stdout).toBe('No session matches.\n');

  await session('note', older.shortId, 'Look \u001b[2Jhere', '--level', 'warning');
  const { stdout } = await session('show', older.shortId);
  expect(stdout).toMatch(/warning .* Look .*here/);
  expect(stdout).not.toContain('\u001b');

  expect(await session('show', 'ffffffff')).toMatchObject({ code: 1, stdout: '' });
});

it('prints an exact patch, compares checkpoints and restores one', async () => {
  const project = createProject();
  const { id, workspacePath, checkpoints } = sessionOf(
    await exec(countersign, project, String.raw`printf 'caf\351\r\n' > value.txt`),
  );
  const bytes = Buffer.from('caf\xe9\r\n', 'latin1');
  const pipeline = [
    '-c',
    'node "$0" session diff "$1" | git apply',
    path.join(ROOT, 'dist/cli/main.mjs'),
    id,
  ];
  await new RunningCommand('sh', pipeline, { cwd: project.path, env: countersign.env }).result;
  expect(readFileSync(path.join(project.path, 'value.txt'))).toEqual(bytes);

  await countersign.cli(['exec', '--session', id, '--', 'sh', '-c', 'echo more > more.txt']);
  const earlier = String(checkpoints.at(-1)?.number);
  expect((await session('diff', id, '--from', earlier, '--stat')).stdout).toBe('A  +1 -0  more.txt\n');
  expect((await session('diff', id, '--to', earlier)).stdout).not.toContain('more.txt');
  expect((await session('diff', id, '--from', earlier, '--json')).json()).toMatchObject({
    patch: expect.stringContaining('+more'),
  });

  expect(await session('restore', id, '99')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no checkpoint 99'),
  });
  expect((await session('restore', id, checkpoints[0]?.id ?? '')).code).toBe(0);
  expect(readFileSync(path.join(workspacePath, 'value.txt'), 'utf8')).toBe('one\n');
});

it('validates with the checks or any command', async () => {
  const { id, workspacePath } = sessionOf(await exec(countersign, createProject(), 'echo two > value.txt'));
  expect(await session('validate', id)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('test passed'),
  });
  expect(await session('validate', id, '--command', 'cat value.txt')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('│ two'),
  });
  expect(await session('validate', id, '--command', 'sleep 600', '--timeout', '1s')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('timed out'),
  });

  writeFileSync(path.join(workspacePath, 'value.txt'), 'broken\n');
  expect((await session('validate', id)).code).toBe(1);
  expect((await session('validate', id, '--check', 'test')).code).toBe(1);
});

it('takes the edits that a check made', async () => {
  const project = createProject('  format: echo tidy > value.txt\n');
  const { id } = sessionOf(await exec(countersign, project, 'echo untidy > value.txt'));
  expect((await session('show', id)).stdout).toContain('--take-changes');
  expect((await session('validate', id, '--take-changes')).code).toBe(0);
  expect((await session('diff', id)).stdout).toContain('+tidy');
});

it('merges the target, leaving a conflict to resolve in the workspace', async () => {
  const project = createProject();
  const { id, workspacePath } = sessionOf(await exec(countersign, project, 'echo two > value.txt'));
  project.commit('Disagree', { 'value.txt': 'three\n' });
  expect(await session('merge', id)).toMatchObject({ code: 1, stdout: expect.stringContaining('CONFLICT') });

  writeFileSync(path.join(workspacePath, 'value.txt'), 'five\n');
  expect((await countersign.cli(['land', id, '--yes'])).code).toBe(0);
  expect(project.read('value.txt')).toBe('five\n');
});

it('reviews a named tree, and exports work that was rejected', async () => {
  const project = createProject();
  const { id, tree } = sessionOf(await exec(countersign, project, 'echo two > value.txt'));
  expect(blockersOf(await session('request-changes', id, '--reason', 'Three', '--json'))).toEqual([
    'CHANGES_REQUESTED',
  ]);
  expect((await countersign.cli(['land', id, '--yes'])).code).toBe(1);

  await countersign.cli(['exec', '--session', id, '--', 'sh', '-c', 'echo three > value.txt']);
  expect((await session('approve', id, '--tree', tree, '--json')).json()).toMatchObject({
    error: { code: 'STALE' },
  });
  expect(blockersOf(await session('approve', id, '--json'))).toEqual([]);

  expect((await session('reject', id, '--json')).json()).toMatchObject({ status: 'CANCELLED' });
  const { branch } = sessionOf(await session('export', id, '--json'));
  expect(project.git('show', `${branch}:value.txt`)).toBe('three');
  expect(await countersign.cli(['exec', '--session', id, '--', 'true'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is cancelled'),
  });
});

it('finalizes onto a branch, with a summary', async () => {
  const project = createProject();
  const { id } = sessionOf(await exec(countersign, project, 'echo two > value.txt'));
  const result = await session('finalize', id, '--summary', '{"outcome":"counted"}', '--json');
  expect(result.json()).toMatchObject({ status: 'COMPLETED', summary: { outcome: 'counted' } });
  expect(project.git('show', `${sessionOf(result).branch}:value.txt`)).toBe('two');
});
