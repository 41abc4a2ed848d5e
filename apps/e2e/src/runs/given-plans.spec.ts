import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, eventually, startCountersign } from '../harness';
import { CHECKED, held, Project, RunDriver, shell, statuses, step, write } from './testing/runs';

let countersign: Countersign;
let plain: Project;
let checked: Project;

beforeAll(async () => {
  countersign = await startCountersign({ settings: { limits: { stepsPerPlan: 20 } } });
  plain = await Project.add(countersign, {
    '.gitignore': '*.go\n*.log\n',
    'countersign.yml': 'permissions:\n  deny:\n    - { tool: shell, command: "touch forbidden*" }\n',
  });
  checked = await Project.add(countersign, CHECKED);
});
afterAll(() => countersign.stop());

const isAlive = (marker: string): boolean => spawnSync('pgrep', ['-f', marker]).status === 0;

describe('starting', () => {
  it('refuses what cannot work, and stores nothing', async () => {
    const project = await Project.add(countersign);
    const many = Array.from({ length: 21 }, (_, index) => shell(`s${index}`, 'true'));
    const refusals: [object, string, RegExp][] = [
      [{}, 'BAD_INPUT', /config\.yml/],
      [{ plan: { steps: [{ id: 'a', tool: 'shel' }] } }, 'BAD_INPUT', /Step "a".*"shell"/],
      [{ plan: { steps: [{ id: 'a', tool: 'shell', input: {} }] } }, 'BAD_INPUT', /Step "a".*command/],
      [{ plan: { steps: [{ id: 'a', skill: 'absent' }] } }, 'BAD_INPUT', /no skill named "absent"/],
      [
        { plan: { steps: [{ id: 'a', tool: 'delegate', input: { goal: 'x' } }] } },
        'BAD_INPUT',
        /config\.yml/,
      ],
      [{ plan: { steps: many } }, 'LIMIT', /limit of 20/],
      [{ plan: { steps: [shell('a', 'true')] }, maxParallelSteps: 0 }, 'BAD_INPUT', /maxParallelSteps/],
    ];
    for (const [input, code, message] of refusals) {
      await expect(project.start(input)).rejects.toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
    }
    const filter = `(filter: { projectId: "${project.id}" }) { nodes { id } }`;
    expect(await countersign.graphql(`{ runs${filter} sessions${filter} }`)).toEqual({
      runs: { nodes: [] },
      sessions: { nodes: [] },
    });
  });

  it('shows a dry run its plan, with no session and no question', async () => {
    const run = await (
      await checked.execute([shell('a', 'rm -r src')], { dryRun: true, approval: 'PLAN' })
    ).ended();
    expect(run).toMatchObject({ status: 'DRY_RUN', session: null, questions: [], plans: [{ risk: 'HIGH' }] });
    expect(statuses(run)).toEqual({ a: 'PENDING' });
  });
});

describe('approval', () => {
  it('shows the real input, takes no resume for an approval, and leaves the landing to a person', async () => {
    const driver = await checked.execute([write('edit', 'answer.txt', '42\n')], { approval: 'PLAN' });
    expect(await driver.question()).toMatchObject({
      options: ['approve', 'reject'],
      details: expect.stringContaining('42'),
    });
    expect((await driver.mutate('pauseRun')).status).toBe('PAUSED');
    const resumed = await driver.mutate('resumeRun');
    expect(resumed).toMatchObject({ status: 'WAITING_FOR_APPROVAL', plans: [{ outcome: 'PROPOSED' }] });

    await driver.answer('approve');
    const run = await driver.ended();
    expect(run).toMatchObject({ status: 'COMPLETED', summary: expect.stringContaining('answer passed') });
    expect(run.session).toMatchObject({
      status: 'OPEN',
      driver: null,
      planSteps: [{ title: 'Write answer.txt' }],
      journalFaults: [],
    });
    expect(run.session.timeline.nodes).toContainEqual({
      type: 'run.finished',
      data: expect.objectContaining({ status: 'COMPLETED' }),
    });
    const waiting = `{ questions(filter: { sessionId: "${run.session.id}", status: [OPEN] }) { nodes { topic } } }`;
    expect(await countersign.graphql(waiting)).toEqual({ questions: { nodes: [{ topic: 'landing' }] } });
    expect(checked.repository.read('answer.txt')).toBe('unknown\n');
  });

  it('asks anew about an edited plan, and ends on a bare rejection', async () => {
    const driver = await plain.execute([shell('a', 'echo first')], { approval: 'PLAN' });
    await driver.question();
    await driver.mutate('editPlan', { plan: { steps: [shell('a', 'echo second')] } });
    expect((await driver.answer('reject')).details).toContain('echo second');
    expect(await driver.ended()).toMatchObject({
      status: 'REJECTED',
      questions: [{ status: 'WITHDRAWN' }, { status: 'ANSWERED' }],
      plans: [{ outcome: 'SUPERSEDED' }, { source: 'EDITED', outcome: 'REJECTED' }],
    });
  });

  it('asks about every step when told to', async () => {
    const driver = await plain.execute([shell('a', 'true'), shell('b', 'true', { dependsOn: ['a'] })], {
      approval: 'EVERY_STEP',
    });
    await driver.answer('approve');
    await driver.answer('approve');
    await driver.answer('reject', 'Not now');
    const run = await driver.ended();
    expect(statuses(run)).toEqual({ a: 'SUCCEEDED', b: 'FAILED' });
    expect(step(run, 'b').error).toContain('Not now');
  });

  it('stores a plan, and executes an edit of it later in the same session', async () => {
    const planning = await checked.execute([write('edit', 'answer.txt', '41\n')], { mode: 'PLAN' });
    const planned = await planning.ended();
    expect(planned.status).toBe('PLANNED');
    await planning.mutate('editPlan', {
      plan: JSON.stringify(planned.plans[0].document).replace('41', '42'),
    });
    const unedited = { version: planned.plans[0].version };
    await expect(planning.mutate('executeRun', unedited)).rejects.toMatchObject({ code: 'STALE' });
    const { id } = await planning.mutate('executeRun', { approval: 'NONE' });
    expect(await new RunDriver(countersign, id).ended()).toMatchObject({
      status: 'COMPLETED',
      sourceRunId: planned.id,
      session: { id: planned.session.id },
    });
  });
});

describe('executing', () => {
  it('starts a step once its own dependencies are done, whatever else runs or waits', async () => {
    const driver = await plain.execute(
      [
        held('slow'),
        { id: 'ask', tool: 'ask_operator', input: { question: 'Which colour?' } },
        shell('after-ask', 'true', { dependsOn: ['ask'] }),
        shell('quick', 'true'),
        shell('after-quick', 'true', { dependsOn: ['quick'] }),
      ],
      { maxParallelSteps: 2 },
    );
    const midway = await driver.until((run) => statuses(run)['after-quick'] === 'SUCCEEDED');
    expect(statuses(midway)).toMatchObject({ slow: 'RUNNING', ask: 'WAITING', 'after-ask': 'PENDING' });
    await driver.answer('Blue');
    await driver.until((run) => statuses(run)['after-ask'] === 'SUCCEEDED');
    await driver.release('slow');
    const run = await driver.ended();
    expect(step(run, 'ask').output).toBe('Blue');
    expect(run).toMatchObject({
      status: 'COMPLETED',
      summary: expect.stringContaining('Nothing was checked'),
    });
  });

  it('fails on an exit code, a timeout and a deny rule, and skips only their dependents', async () => {
    const driver = await plain.execute([
      shell('bad', 'echo all is well; exit 3'),
      shell('after', 'true', { dependsOn: ['bad'] }),
      shell('late', 'sleep 60', { timeout: '200ms' }),
      shell('denied', 'touch forbidden.txt'),
      shell('fine', 'true'),
    ]);
    const run = await driver.ended();
    expect(statuses(run)).toEqual({
      bad: 'FAILED',
      after: 'SKIPPED',
      late: 'FAILED',
      denied: 'FAILED',
      fine: 'SUCCEEDED',
    });
    expect(step(run, 'late').error).toContain('timed out');
    expect(step(run, 'denied').error).toContain('denied');
    expect(run).toMatchObject({ status: 'FAILED', summary: expect.stringContaining('no planner') });
  });

  it('is not completed while a check fails', async () => {
    const run = await (
      await checked.execute([write('edit', 'answer.txt', '41\n')], { mode: 'EXECUTE' })
    ).ended();
    expect(run).toMatchObject({ status: 'FAILED', summary: expect.stringContaining('answer failed') });
  });

  it('starts nothing while it is paused', async () => {
    const driver = await plain.execute([held('first'), shell('second', 'true', { dependsOn: ['first'] })]);
    await driver.begun('first');
    await driver.mutate('pauseRun');
    await driver.release('first');
    const paused = await driver.until((run) => statuses(run)['first'] === 'SUCCEEDED');
    expect([paused.status, statuses(paused)['second']]).toEqual(['PAUSED', 'PENDING']);
    await driver.mutate('resumeRun');
    expect((await driver.ended()).status).toBe('COMPLETED');
  });

  it('stops its processes when it is cancelled, and when its session ends', async () => {
    const endings = [
      (driver: RunDriver) => driver.mutate('cancelRun'),
      (_: RunDriver, id: string) =>
        countersign.graphql(
          `mutation { finalizeSession(input: { sessionId: "${id}", status: CANCELLED }) { id } }`,
        ),
    ];
    for (const end of endings) {
      const marker = `sleep 600.${process.pid}`;
      const driver = await plain.execute([
        shell('a', `echo begun; ${marker}`),
        shell('b', 'true', { dependsOn: ['a'] }),
      ]);
      const { session } = await driver.begun('a');
      expect(isAlive(marker)).toBe(true);
      await end(driver, session.id);
      await eventually(() => !isAlive(marker));
      const run = await driver.read();
      expect([run.status, statuses(run)]).toEqual(['CANCELLED', { a: 'CANCELLED', b: 'CANCELLED' }]);
    }
  });

  it('goes on after a restart, and executes no step twice', async () => {
    const asking = await plain.execute([shell('a', 'true')], { approval: 'PLAN' });
    const driver = await plain.execute([
      shell('done', 'echo done >> ran.log'),
      shell('cut', 'echo cut >> ran.log; echo begun; sleep 600', { dependsOn: ['done'] }),
      { id: 'ask', tool: 'ask_operator', input: { question: 'Go on?' } },
      shell('later', 'echo later >> ran.log', { dependsOn: ['ask'] }),
    ]);
    await Promise.all([asking.question(), driver.question(), driver.begun('cut')]);
    await countersign.restart();
    await Promise.all([asking.answer('approve'), driver.answer('Yes')]);

    expect((await asking.ended()).status).toBe('COMPLETED');
    const run = await driver.ended();
    expect(statuses(run)).toEqual({ done: 'SUCCEEDED', cut: 'FAILED', ask: 'SUCCEEDED', later: 'SUCCEEDED' });
    expect(step(run, 'cut').error).toContain('not repeated');
    expect(readFileSync(path.join(run.session.workspacePath, 'ran.log'), 'utf8')).toBe('done\ncut\nlater\n');
  });
});

describe('countersign run', () => {
  it('follows a plan file to its end, and takes a goal that is a verb after --', async () => {
    const file = path.join(countersign.userHome, 'plan.yml');
    writeFileSync(file, '\uFEFFsteps:\r\n  - { id: greet, tool: shell, input: { command: echo hi } }\r\n');
    const following = countersign.spawn([
      'run',
      '--repo',
      plain.repository.path,
      '--plan',
      file,
      '--json',
      '--',
      'list',
    ]);
    const [, questionId = ''] = await eventually(() => /question answer (\w+)/.exec(following.stderr));
    await countersign.cli(['question', 'answer', questionId, 'approve']);
    const result = await following.result;
    expect([result.code, result.json()]).toMatchObject([0, { goal: 'list', status: 'COMPLETED' }]);
    expect(result.stderr).toContain('✓ greet');
    expect((await countersign.cli(['run', 'list', '--search', 'list'])).stdout).toMatch(
      /completed +orchestrate .* list/,
    );
  });
});
