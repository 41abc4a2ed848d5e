import path from 'node:path';
import { createCountersign, createFolder } from '../harness';
import { execute } from '../harness/database';
import { startMockModel } from '../harness/mock-model';
import { Project } from '../runs/testing/runs';
import { addProject } from './testing/sessions';

let countersign;
let model;

beforeAll(async () => {
  const agents = { helper: { command: ['true'] } };
  model = await startMockModel();
  const models = { priced: { ...model.settings('priced'), price: { input: 1000, output: 5000 } } };
  countersign = await createCountersign({ env: model.env, settings: { sandbox: 'off', agents, models } });
  await countersign.start();
});
afterAll(async () => {
  await countersign.stop();
  await model.stop();
});

it('counts a check with both results on one tree as flaky, as a retry, and as no first pass', async () => {
  const mark = path.join(createFolder(), 'seen');
  const project = await addProject(countersign, {
    'countersign.yml': `checks:\n  test: 'test -e ${mark} || { touch ${mark}; false; }'\n`,
  });
  const [flaky, steady] = [await project.start('Flaky'), await project.start('Steady')];
  await flaky.create('one.txt', 'one\n');
  await flaky.validate();
  await flaky.ready({ waive: ['FLAGGED'], reason: 'It is known to flake' });
  await flaky.land();
  await steady.create('two.txt', 'two\n');
  await steady.validate();

  const { statistics } = await countersign.graphql(`{ statistics(days: 7) { days
    figures { measure series value sessions { title } }
    slowestChecks { check } flakiestChecks { check value sessions { id } } } }`);
  const only = [{ title: 'Flaky' }];
  expect(statistics.days).toHaveLength(7);
  expect(statistics.figures.filter(({ measure }) => measure !== 'WAITING')).toEqual([
    {
      measure: 'FIRST_PASS',
      series: 'Your own command',
      value: 0.5,
      sessions: [{ title: 'Steady' }, ...only],
    },
    { measure: 'LANDED', series: 'Sessions', value: 1, sessions: only },
    { measure: 'RETRIES', series: 'Checks', value: 1, sessions: only },
  ]);
  expect(statistics.slowestChecks).toEqual([{ check: 'test' }]);
  expect(statistics.flakiestChecks).toEqual([{ check: 'test', value: 1, sessions: [{ id: flaky.id }] }]);
  await expect(countersign.graphql('{ statistics(days: 0) { days } }')).rejects.toThrow('from 1 to 366');
}, 180_000);

it('counts a day that is over like today, and again when one of its sessions is deleted', async () => {
  const session = await (await addProject(countersign)).start('Long ago');
  await session.create('one.txt', 'one\n');
  await session.validate();
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  await execute(
    countersign.databaseUrl,
    `UPDATE validations SET created_at = created_at - interval '200 days' WHERE session_id = '${session.id}'`,
  );
  const longAgo = async () => {
    const { days, figures } = (
      await countersign.graphql(
        '{ statistics(days: 366) { days figures { day measure value sessions { title } } } }',
      )
    ).statistics;
    return figures.filter(({ day }) => day < days.at(-100));
  };
  const counted = [
    { day: expect.any(String), measure: 'FIRST_PASS', value: 1, sessions: [{ title: 'Long ago' }] },
  ];
  expect([await longAgo(), await longAgo()]).toEqual([counted, counted]);
  await session.call('deleteSession', 'SessionInput', {}, 'sessions');
  expect(await longAgo()).toEqual([]);
});

it('charts the tokens, the cost and the wait for a person, each with its session', async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 200 };
  const plan = { steps: [{ id: 'look', tool: 'list_files', input: {} }] };
  model.queue('priced', [{ content: JSON.stringify(plan), usage }]);
  const figures = async () =>
    (
      await countersign.graphql(
        '{ statistics(days: 2) { figures { measure series value sessions { id } } } }',
      )
    ).statistics.figures;
  const waited = async () =>
    (await figures()).reduce((sum, { measure, value }) => sum + (measure === 'WAITING' ? value : 0), 0);
  const before = await waited();

  const driver = await (await Project.add(countersign)).start({ approval: 'PLAN', agent: 'priced' });
  const { id: questionId } = await driver.answer('approve');
  const sessions = [{ id: (await driver.ended()).session.id }];

  expect((await figures()).filter(({ measure }) => ['TOKENS', 'COST'].includes(measure))).toEqual([
    { measure: 'COST', series: 'priced', value: 2, sessions },
    { measure: 'TOKENS', series: 'Input', value: 1000, sessions },
    { measure: 'TOKENS', series: 'Output', value: 200, sessions },
  ]);
  const { question } = await countersign.graphql(`{ question(id: "${questionId}") { createdAt closedAt } }`);
  const open = Date.parse(question.closedAt) - Date.parse(question.createdAt);
  expect((await waited()) - before).toBeCloseTo(open, -1);
});

it('serves metrics to the token alone, and the same health in status', async () => {
  const session = await (await addProject(countersign)).start();
  await countersign.graphql('mutation { pauseEverything { since } }');
  await session.queue({ command: 'true' });

  const scrape = (headers = {}) => fetch(new URL('/metrics', countersign.url), { headers });
  expect((await scrape()).status).toBe(401);
  const metrics = await (await scrape({ authorization: `Bearer ${countersign.token}` })).text();
  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'countersign_paused 1',
      'countersign_queue_workers{queue="validation"} 4',
      'countersign_validations{status="QUEUED"} 1',
      'countersign_failing{kind="Database",name="PostgreSQL"} 0',
    ]),
  );
  expect((await countersign.cli(['status'])).stdout).toMatch(
    /PostgreSQL +Version[^]*Telegram +It is off[^]*helper +It has had no turn[^]*validation +0 of 4 workers busy, 1 waiting/,
  );
});
