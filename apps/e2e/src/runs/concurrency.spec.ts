import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, startCountersign } from '../harness';
import { Project, type RunDriver } from './testing/runs';

const HOLD = 'touch begun; until [ -e hold.go ]; do sleep 0.02; done; echo Done.';

let countersign: Countersign;

beforeAll(async () => {
  countersign = await startCountersign({
    settings: {
      concurrency: { runs: 3, runsPerProject: 1, turnsPerProject: 1 },
      agents: { waiter: { command: ['sh', '-c', `cat > /dev/null; ${HOLD}`] } },
    },
  });
});
afterAll(() => countersign.stop());

const hasBegun = ({ session }) => existsSync(path.join(session.workspacePath, 'begun'));

async function finish(driver: RunDriver) {
  await driver.until(hasBegun);
  await driver.release('hold');
  expect((await driver.ended()).status).toBe('COMPLETED');
}

it.each([
  ['plan', { plan: { steps: [{ id: 'hold', tool: 'shell', input: { command: HOLD } }] } }],
  ['turn', { mode: 'AGENT', agent: 'waiter' }],
])('holds back the next %s of a full project, and not that of another', async (_, input) => {
  const [full, other] = [await Project.add(countersign), await Project.add(countersign)];
  const first = await full.start(input);
  await first.until(hasBegun);
  const second = await full.start(input);

  await finish(await other.start(input));
  expect(hasBegun(await second.read())).toBe(false);

  await finish(first);
  await finish(second);
});

it('takes as many runs on a worker as config.yml says', async () => {
  const { queues } = await countersign.graphql('{ queues { queue workers } }');
  expect(queues).toContainEqual({ queue: 'run-execute', workers: 3 });
});
