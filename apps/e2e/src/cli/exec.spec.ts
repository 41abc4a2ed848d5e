import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createFolder, eventually, startCountersign } from '../harness';
import { blockersOf, createProject, exec, sessionOf } from './testing/fixture';

let countersign: Countersign;
beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

it('shows setup, the command, the checks, the change and the next command', async () => {
  const project = createProject('setup: echo "installing $((1 + 1))"\n');
  project.write('countersign.yml', 'checks:\n  other: "true"\n');
  const { code, stdout, stderr } = await countersign.cli(
    ['exec', 'Count', '--', 'sh', '-c', 'cat > value.txt; echo mine'],
    { cwd: project.path, input: 'two\n' },
  );

  expect(code).toBe(0);
  expect(stderr).toMatch(/warning: .*countersign\.yml/);
  expect(stderr).toContain('│ installing 2');
  expect(stderr).toContain('✓ test passed');
  expect(stdout).toMatch(/^mine\n/);
  expect(stdout).toContain('M  +1 -1  value.txt');
  expect(stdout).toMatch(/Next: countersign land \w+\nPage: http:\S+\/sessions\/[\w-]+\n$/);
  expect(project.read('value.txt')).toBe('one\n');
});

it("prints only the session with --json, and keeps the token and git's locations from the command", async () => {
  const project = createProject();
  const script = 'echo "token=$COUNTERSIGN_TOKEN index=$GIT_INDEX_FILE flag=$1"; echo two > value.txt';
  const result = await countersign.cli(
    [
      'exec',
      'Count',
      '--json',
      '--description',
      'Why',
      '--type',
      'fix',
      '--',
      'sh',
      '-c',
      script,
      'sh',
      '--help',
    ],
    { cwd: project.path, env: { GIT_INDEX_FILE: path.join(project.path, '.git/index') } },
  );

  expect(result.stderr).toContain('token= index= flag=--help');
  expect(result.json()).toMatchObject({
    project: { path: project.path, targetBranch: 'main' },
    prompt: 'Count',
    description: 'Why',
    changeType: 'fix',
    metadata: null,
    status: 'OPEN',
    planSteps: [{ details: expect.stringContaining('not sandboxed') }],
    validations: expect.arrayContaining([
      expect.objectContaining({ check: 'test', status: 'PASSED', exitCode: 0, stdout: '' }),
    ]),
    blockers: [{ code: 'NOT_APPROVED' }],
    flags: [],
    landedCommit: null,
  });
});

it("exits 1 with a failing check's output, and can continue in the same session", async () => {
  const broken = await exec(countersign, createProject(), 'echo broken > value.txt');
  expect(broken.code).toBe(1);
  expect(broken.stderr).toMatch(/✗ test failed \(exit 3.*\n {2}│ value is broken/);

  const { id, shortId } = sessionOf(broken);
  const fixed = await countersign.cli([
    'exec',
    '--session',
    shortId,
    '--json',
    '--',
    'sh',
    '-c',
    'echo two > value.txt',
  ]);
  expect(fixed.code).toBe(0);
  expect(fixed.json()).toMatchObject({ id, blockers: [{ code: 'NOT_APPROVED' }] });
});

it('exits 0 when nothing changed, and 1 when the command fails or is missing', async () => {
  const project = createProject();
  const idle = await exec(countersign, project, 'true');
  expect([idle.code, blockersOf(idle)]).toEqual([0, ['NO_CHANGES']]);

  const failing = await exec(countersign, project, 'echo two > value.txt; exit 7');
  expect([failing.code, blockersOf(failing)]).toEqual([1, ['NOT_APPROVED']]);
  expect(failing.stderr).toContain('exited with 7');

  const missing = await countersign.cli(['exec', 'Count', '--', 'no-such-program'], { cwd: project.path });
  expect(missing).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no-such-program was not found'),
  });
});

it.each(['Ctrl-C', 'SIGINT', 'SIGTERM'] as const)('checkpoints the work so far after %s', async (how) => {
  const script = 'echo half > value.txt; echo ready$((1 + 1)); exec sleep 600';
  const running = countersign.spawn(['exec', 'Count', '--json', '--', 'sh', '-c', script], {
    cwd: createProject().path,
  });
  await eventually(() => running.stderr.includes('ready2'));
  const result = await (how === 'Ctrl-C' ? running.pressCtrlC() : running.signal(how));

  expect(result.code).toBe(1);
  expect((await countersign.cli(['session', 'diff', sessionOf(result).id])).stdout).toContain('+half');
});

it('leaves the checks running when the user stops waiting for them', async () => {
  const folder = createFolder();
  const project = createProject(
    `  slow: touch ${folder}/started; until test -e ${folder}/go; do sleep 0.1; done\n`,
  );
  const running = countersign.spawn(['exec', 'Count', '--json', '--', 'sh', '-c', 'echo two > value.txt'], {
    cwd: project.path,
  });
  await eventually(() => running.stderr.includes('test passed') && existsSync(path.join(folder, 'started')));

  const stopped = await running.pressCtrlC();
  writeFileSync(path.join(folder, 'go'), '');
  const id = /Session (\w+)/.exec(stopped.stderr)?.[1] ?? '';
  expect(stopped.code).toBe(1);
  expect(stopped.json()).toMatchObject({ error: { code: 'INTERRUPTED' } });
  expect((await countersign.cli(['land', id, '--yes'])).code).toBe(0);
});
