import { existsSync } from 'node:fs';
import path from 'node:path';
import { createFolder, eventually, startCountersign } from '../harness';
import { CHECKED, Project, write } from '../runs/testing/runs';
import { chunk, runPackage, SETTINGS } from './testing/packages';
import { ROLES, undo } from './testing/reports';
import { addProject, mutate, Session } from './testing/sessions';

const WRONG_PLAN = JSON.stringify({ steps: [write('guess', 'answer.txt', 'forty-one\n')] });

let countersign;

beforeAll(async () => {
  const agents = {
    ...SETTINGS.agents,
    planner: { command: ['sh', '-c', 'cat > /dev/null; printf %s "$0"', WRONG_PLAN] },
  };
  countersign = await startCountersign({
    settings: { agents, roles: { ...SETTINGS.roles, planner: 'planner' } },
  });
});
afterAll(() => countersign.stop());

async function outcomes(work) {
  const { chunks } = await work.get('chunks { key outcome { kind } }');
  return Object.fromEntries(chunks.map(({ key, outcome }) => [key, outcome.kind]));
}

async function cancelJob(queue) {
  const { id: jobId } = await eventually(async () => {
    const { jobs } = await countersign.graphql('{ jobs { id queue status } }');
    return jobs.find((job) => job.queue === queue && job.status === 'RUNNING') ?? null;
  });
  await mutate(countersign, 'cancelJob', 'JobInput', { jobId });
}

describe('a package', () => {
  it('keeps guidance through a split, waits at a stop, and after a finish does only the fix', async () => {
    const chunks = [chunk('split1', { milestone: 'backend' }), chunk('page', { milestone: 'frontend' })];
    const work = await runPackage(countersign, { stopAfter: ['backend'], chunks }, ROLES);
    await work.answer(/chunk split1/, 'guide', 'Use tabs');
    await work.answer(/chunk split1/, 'split', 'One half\nThe other half');

    const { details } = await work.question(/stop after backend/);
    expect(details).toMatch(/Done:\n- split1-1: One half\n.*test passed[^]*Still to do:\n- page/);
    await work.answer(/stop after backend/, 'finish');
    const { id: sessionId, tree } = (await work.until('IN_REVIEW')).reviewSession;
    await mutate(countersign, 'requestChanges', 'ReviewSessionInput', {
      sessionId,
      tree,
      reason: 'Fix the header',
    });
    await eventually(async () => 'request-1' in (await outcomes(work)));
    await work.call('pauseWorkPackage');
    await work.call('resumeWorkPackage');
    await eventually(async () => (await outcomes(work))['request-1'] === 'DELIVERED');

    const { branch, report } = await work.until('IN_REVIEW');
    expect(await outcomes(work)).toMatchObject({
      split1: 'SPLIT',
      'split1-2': 'DELIVERED',
      page: 'SET_ASIDE',
    });
    expect(work.repository.git('show', `${branch}:split1-2.txt`)).toBe('tabs');
    expect(report).toContain('split into split1-1 and split1-2, and delivered');
    expect(report).not.toContain('left out');
    expect((await countersign.cli(['package', 'show', work.id])).stdout).toMatch(/page +set aside/);

    const request = (await work.get()).chunks.find(({ key }) => key === 'request-1');
    await undo(countersign, request.session.id);
    await eventually(async () => {
      const { reviewSession } = await work.get('reviewSession { diff { files { path } } }');
      expect(reviewSession.diff.files).toEqual([{ path: 'split1-1.txt' }, { path: 'split1-2.txt' }]);
    });
    await work.call('cancelWorkPackage');
  });

  it('shows what failed when it asks at the retry limit', async () => {
    const work = await runPackage(
      countersign,
      { maxAttempts: 1, budget: { time: '2h' }, chunks: [chunk('api')] },
      { 'developer.sh': 'echo broken > api.txt' },
    );
    expect((await work.question(/retry limit/)).details).toMatch(/failed with exit code 1\napi\.txt/);
    expect((await work.get('text')).text).toContain('time: 2h');
  });

  it('loses no attempt to a restart, and says when a cancelled job holds it', async () => {
    const work = await runPackage(
      countersign,
      { maxAttempts: 1, chunks: [chunk('api')] },
      {
        'developer.sh':
          '[ -e b.txt ] || { [ -e api.txt ] && echo b > b.txt; echo done > api.txt; sleep 600; }',
      },
    );
    const written = (file) =>
      eventually(async () => existsSync(path.join((await work.get()).chunks[0].session.workspacePath, file)));
    await written('api.txt');
    await countersign.restart();
    await written('b.txt');
    await cancelJob('turn');
    expect((await work.get('handoff { blockers }')).handoff.blockers).toEqual([
      expect.stringContaining('Operator cancelled its job'),
    ]);
    await work.answer(/cancelled its job/, 'retry');

    const [{ attempts, evidence }] = (await work.until('IN_REVIEW')).chunks;
    expect(attempts).toBe(1);
    expect(evidence.map(({ text }) => text).join('\n')).toContain('costs no attempt');
    expect(JSON.stringify(evidence)).not.toContain('not repeated');
  });
});

describe('a run', () => {
  it('reports where its change is after a landing, an undo and a redo', async () => {
    const project = await Project.add(countersign, { ...CHECKED, 'answer.txt': '42\n' });
    const run = await project.execute([write('note', 'note.txt', 'A note\n', 'CREATE')]);
    const ending = async () => {
      const { summary, session } = await run.read();
      return [session.status, summary.split('\n').at(-1)];
    };
    const session = new Session(countersign, (await run.ended()).session.id, '');
    expect(await ending()).toEqual(['OPEN', expect.stringMatching(/^Nothing has landed/)]);

    await session.approve();
    await session.land();
    expect(await ending()).toEqual(['LANDED', expect.stringMatching(/is on main\.$/)]);
    const undoId = await undo(countersign, session.id);
    expect(await ending()).toEqual(['REVERTED', expect.stringMatching(/was undone on main\.$/)]);
    await undo(countersign, undoId);
    expect(await ending()).toEqual(['LANDED', expect.stringMatching(/is on main\.$/)]);
    expect(await session.get('undo { id } journalFaults')).toEqual({ undo: null, journalFaults: [] });
  });

  it('shows what failed when it asks about a second plan, and is tried again with the same limits', async () => {
    const project = await Project.add(countersign, CHECKED);
    const run = await project.start({ approval: 'PLAN', maxIterations: 2, budget: { tokens: 100_000 } });
    await run.answer('approve');
    expect((await run.answer('approve')).details).toMatch(
      /^Plan 1 failed[^]*check answer did not pass[^]*forty-one/,
    );
    await run.ended();

    const limits = 'maxIterations budget { tokens }';
    for (const [name, type] of [
      ['retryRun', 'RunInput'],
      ['executeRun', 'ExecuteRunInput'],
    ])
      expect(await mutate(countersign, name, type, { runId: run.id }, limits)).toEqual({
        maxIterations: 2,
        budget: { tokens: 100_000 },
      });
  });

  it('shows what failed when an agent’s last attempt does', async () => {
    const project = await Project.add(countersign, {
      ...CHECKED,
      'developer.sh': 'echo forty-one > answer.txt',
    });
    const run = await project.start({ mode: 'AGENT', maxIterations: 1 });
    expect((await run.ended()).summary).toMatch(/failed with exit code 1\nforty-one/);
  });

  it('says that its turn’s job was cancelled, and offers the ways on', async () => {
    const project = await Project.add(countersign, { ...CHECKED, 'developer.sh': 'sleep 600' });
    const run = await project.start({ mode: 'AGENT' });
    await cancelJob('turn');

    expect(await run.read()).toMatchObject({
      status: 'PAUSED',
      questions: [{ options: ['retry', 'give up'] }],
    });
    expect((await countersign.cli(['run', 'show', run.id])).stdout).toContain('Operator cancelled its job');
    await run.answer('give up');
    expect(await run.ended()).toMatchObject({
      status: 'FAILED',
      summary: expect.stringContaining('was cancelled'),
    });
  });
});

it('stops an action that runs, and keeps what it printed', async () => {
  const rules = 'actions:\n  slow: { run: "echo begun; touch $OUTSIDE/begun; sleep 600", approval: never }\n';
  const outside = createFolder();
  const project = await addProject(countersign, { 'countersign.yml': rules.replace('$OUTSIDE', outside) });
  const session = await project.start();
  await session.call('requestAction', 'RequestActionInput', { name: 'slow' });
  await eventually(() => existsSync(path.join(outside, 'begun')));

  expect(await countersign.cli(['action', 'cancel', session.id])).toMatchObject({ code: 0 });
  await eventually(async () => {
    expect((await session.get('actionRequests { status output }')).actionRequests).toEqual([
      { status: 'CANCELLED', output: expect.stringMatching(/^Operator stopped it[^]*begun/) },
    ]);
  });
});
