import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { constants, inflateSync } from 'node:zlib';
import { type Countersign, createFolder, eventually, startCountersign } from '../harness';
import { findBrowser } from '../harness/find-browser';
import { StartedRun } from '../tools/testing/runs';
import { projectToken, TokenHolder } from './testing/agents';
import { chunk, runPackage, SETTINGS } from './testing/packages';
import { addProject, FILES, mutate } from './testing/sessions';
import { SITE } from './testing/site';

const RULES = `${FILES['countersign.yml']}
actions:
  record:
    run: printf '%s %s\\n' "$ARG_NOTE" "$ARG_COPIES" >> "$OUTSIDE/record"; ls -A
    arguments: { note: string, copies: { type: number, default: 1 } }
  free: { run: echo done, approval: never }
  watched: { run: echo done, approval: never }
  banned: { run: echo done, approval: never }
  brief: { run: echo done, expires: 1s }
  slow: { run: echo once >> "$OUTSIDE/slow"; sleep 600, approval: never }
permissions: { ask: [action_watched], deny: [action_banned] }
`;

let countersign: Countersign;
let outside: string;
beforeAll(async () => {
  outside = createFolder('outside');
  countersign = await startCountersign({
    settings: SETTINGS,
    env: { OUTSIDE: outside, CHROME_BIN: findBrowser() },
  });
});
afterAll(() => countersign.stop());

const written = (file) => readFileSync(path.join(outside, file), 'utf8');
const answer = (questionId, given = 'allow') =>
  mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer: given });

async function agentInSession(files = {}) {
  const project = await addProject(countersign, { 'countersign.yml': RULES, ...files });
  const session = await project.start();
  const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
  const call = (tool, input) => agent.call(tool, { sessionId: session.id, ...input });
  const request = (name, values = {}, waitSeconds = 50) =>
    call('request_action', { name, arguments: values, waitSeconds });
  const ask = async (name, values = {}) => {
    const { requestId } = await request(name, values, 0);
    const { questionId } = (await session.get('actionRequests { questionId }')).actionRequests.at(-1);
    return { questionId, result: () => call('read_action', { requestId }) };
  };
  return { ...project, session, call, request, ask };
}

it('performs an approved request once, on a clean checkout, with its arguments as text', async () => {
  const { session, request, ask } = await agentInSession();
  session.write('new.txt', 'new\n');
  session.write('data/ignored', 'ignored\n');
  await expect(request('record', { note: 'a', copies: 'many' })).rejects.toThrow('must be a number');

  const note = 'Tom\'s "$HOME"; $(echo twice)';
  const { questionId, result } = await ask('record', { note });
  expect(existsSync(path.join(outside, 'record'))).toBe(false);
  await answer(questionId);
  const { status, output } = await result();
  expect(status).toBe('SUCCEEDED');
  expect(output).toContain('new.txt');
  expect(output).not.toContain('data');
  await expect(answer(questionId)).rejects.toThrow('already answered');

  const again = await ask('record', { note });
  session.write('new.txt', 'edited\n');
  await expect(answer(again.questionId)).rejects.toMatchObject({ code: 'STALE' });
  expect((await again.result()).status).toBe('WITHDRAWN');
  expect(written('record')).toBe(`${note} 1\n`);
});

it('follows the policy, and lets a request expire', async () => {
  const { request, ask } = await agentInSession();
  expect(await request('free')).toMatchObject({ status: 'SUCCEEDED', output: 'done\n' });
  await expect(request('banned')).rejects.toThrow('forbids it');
  await expect(request('unheard_of')).rejects.toThrow('run_command');
  expect((await request('watched', {}, 0)).status).toBe('WAITING');
  const exact = await ask('run_command', { command: 'echo hello' });
  await answer(exact.questionId, 'deny');
  expect((await exact.result()).status).toBe('DENIED');
  expect((await request('brief')).status).toBe('EXPIRED');
});

it('wakes a run that waits for an action', async () => {
  const { repository } = await agentInSession();
  const steps = [{ id: 'act', description: 'Act', tool: 'request_action', input: { name: 'watched' } }];
  const run = await StartedRun.start(countersign, repository, { plan: { steps } });
  expect((await run.answer('allow')).details).toContain('echo done');
  expect((await run.ended()).plans[0].steps[0].output).toContain('watched: succeeded.\ndone');
});

it('closes through the gate, and pushes with the receipts', async () => {
  const { repository, session, request } = await agentInSession();
  const remote = createFolder('remote');
  repository.git('init', '--quiet', '--bare', remote);
  repository.git('remote', 'add', 'origin', remote);
  const there = (...args) => repository.git('--git-dir', remote, ...args);
  const run = (...args) => countersign.cli(['action', 'run', session.id, ...args, '--yes']);

  await session.create('b.txt', 'broken\n');
  expect((await request('close_commit')).status).toBe('FAILED');
  await expect(request('push_branch', { branch: 'main' })).rejects.toThrow('has not landed');
  expect(await run('push_branch')).toMatchObject({ code: 0 });

  session.write('b.txt', 'mended\n');
  expect((await request('close_commit', { message: 'Add b' })).status).toBe('SUCCEEDED');
  expect((await session.get('status')).status).toBe('OPEN');
  expect((await run('open_pull_request')).stderr).toContain('countersign forge add');
  expect(await run('push_branch')).toMatchObject({ code: 0 });
  expect(there('show', `countersign/${session.id.slice(0, 8)}:b.txt`)).toBe('mended');

  await session.approve();
  const { landedCommit } = await session.land();
  expect(await run('push_branch')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('never forces'),
  });
  expect(await run('push_branch', 'branch=main')).toMatchObject({ code: 0 });
  expect(there('rev-parse', 'main')).toBe(landedCommit);
  expect(there('notes', '--ref', 'countersign', 'list')).toContain(landedCommit);
});

it('restarts and stops a dev server, and reports its state', async () => {
  const { session, request } = await agentInSession(SITE);
  const stateAfter = async (action) => {
    expect(
      await countersign.cli(['action', 'run', session.id, action, 'service=web', '--yes']),
    ).toMatchObject({ code: 0 });
    return (await request('runtime_status')).output;
  };
  expect(await stateAfter('start_service')).toMatch(/web.*ready/);
  expect(await stateAfter('restart_service')).toMatch(/web.*ready/);
  expect(await stateAfter('stop_service')).toMatch(/web.*stopped/);
});

/** No filter of PNG changes the first pixel, which follows the first row's filter byte. */
function firstPixel(png: Buffer): number[] {
  const data = png.subarray(png.indexOf('IDAT') + 4);
  const chunk = data.subarray(0, png.readUInt32BE(png.indexOf('IDAT') - 4));
  return [...inflateSync(chunk, { finishFlush: constants.Z_SYNC_FLUSH }).subarray(1, 4)];
}

const itWithBrowser = findBrowser() ? it : it.skip;

itWithBrowser(
  'gives an agent a screenshot of its own change',
  async () => {
    const { session, call, ask } = await agentInSession(SITE);
    const service = (...args) => countersign.cli(['service', args[0], session.id, ...args.slice(1)]);
    expect(await service('start', 'broken')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no such script'),
    });
    const [, previewUrl] = /(http:..localhost:\d+)/.exec((await service('start', 'web')).stdout);
    expect(await (await fetch(previewUrl)).text()).toContain('Shop');
    expect((await service('logs', 'web')).stdout).toBe('listening\n');

    session.write('index.html', '<body style="background: rgb(0, 0, 255)">');
    const { questionId, result } = await ask('screenshot', { service: 'web' });
    // A person is asked only on a machine with no sandbox.
    if (questionId) await answer(questionId);
    expect(await result()).toMatchObject({ status: 'SUCCEEDED' });
    const { tree, screenshots } = await session.get('tree screenshots { id tree }');
    expect(screenshots).toMatchObject([{ tree }]);
    expect(firstPixel(await call('view_screenshot', { screenshotId: screenshots[0].id }))).toEqual([
      0, 0, 255,
    ]);
    const route = `/sessions/${session.id}/screenshots/${screenshots[0].id}`;
    expect((await fetch(new URL(route, countersign.url))).status).toBe(401);

    const [{ port }] = (await session.get('services { port }')).services;
    await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
    await eventually(() =>
      fetch(`http://127.0.0.1:${port}`).then(
        () => false,
        () => true,
      ),
    );
  },
  120_000,
);

it('reports an action that the server did not finish, and does not repeat it', async () => {
  const { ask } = await agentInSession();
  const { result } = await ask('slow');
  await eventually(() => existsSync(path.join(outside, 'slow')));
  await countersign.restart();
  expect((await result()).status).toBe('INTERRUPTED');
  expect(written('slow')).toBe('once\n');
});

itWithBrowser(
  'tells QA of the screenshots of the tree under review',
  async () => {
    const work = await runPackage(
      countersign,
      { chunks: [chunk('page')] },
      {
        ...SITE,
        'countersign.yml': FILES['countersign.yml'] + SITE['countersign.yml'],
        'developer.sh':
          'mkdir -p data; echo done > $key.txt; until [ -e data/go ]; do sleep 0.1; done; echo Done.',
        'qa.sh': `has 'web at "/cart"' && ! has 'web at "/older"' && pass || block requires_decision Unseen`,
      },
    );
    const { id, workspacePath } = await eventually(async () => {
      const [{ session }] = (await work.get()).chunks;
      return existsSync(path.join(session.workspacePath, 'page.txt')) && session;
    });
    const shoot = async (page) =>
      expect(
        await countersign.cli(['action', 'run', id, 'screenshot', 'service=web', `path=${page}`, '--yes']),
      ).toMatchObject({ code: 0 });
    await shoot('/older');
    writeFileSync(path.join(workspacePath, 'index.html'), '<h1>Cart</h1>');
    await shoot('/cart');
    writeFileSync(path.join(workspacePath, 'data/go'), '');

    expect((await work.until('IN_REVIEW')).chunks).toMatchObject([{ status: 'DONE', attempts: 1 }]);
  },
  120_000,
);
