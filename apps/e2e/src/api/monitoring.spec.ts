import path from 'node:path';
import { createCountersign } from '../harness';
import { addProject } from './testing/sessions';

let countersign;

beforeAll(async () => {
  const agents = { helper: { command: ['true'] } };
  countersign = await createCountersign({ settings: { sandbox: 'off', agents } });
  await countersign.start();
});
afterAll(() => countersign.stop());

it('counts a check with both results on one tree as flaky, as a retry, and as no first pass', async () => {
  const mark = path.join(countersign.userHome, 'seen');
  const project = await addProject(countersign, {
    'countersign.yml': `checks:\n  test: 'test -e ${mark} || { touch ${mark}; false; }'\n`,
  });
  const [flaky, steady] = [await project.start('Flaky'), await project.start('Steady')];
  await flaky.create('one.txt', 'one\n');
  await flaky.validate();
  await flaky.ready();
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
