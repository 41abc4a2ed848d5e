import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { addProject, mutate } from '../api/testing/sessions';
import { type Countersign, createCountersign, createFolder, eventually, ROOT } from '../harness';

const FAKE_AGENT = path.join(ROOT, 'libs/agents/src/acp/testing/fake-agent.mjs');

let countersign: Countersign;
let record: string;

beforeAll(async () => {
  const bin = createFolder('bin');
  record = path.join(createFolder(), 'record');
  const script = `#!/bin/sh\nFAKE_RECORD=${record} exec ${process.execPath} ${FAKE_AGENT} ${record}\n`;
  writeFileSync(path.join(bin, 'gemini'), script, { mode: 0o755 });
  countersign = await createCountersign({ env: { COUNTERSIGN_USER_PATH: bin } });
  await countersign.start();
});
afterAll(() => countersign.stop());

it('offers an installed agent without running it, and adds it', async () => {
  const offer = 'countersign agent add gemini';
  await eventually(() => countersign.server.stdout.includes(offer));
  expect((await countersign.cli(['doctor'])).stdout).toContain(offer);
  expect((await countersign.cli(['agent', 'add', 'gemni'])).stderr).toContain('gemini');
  expect((await countersign.cli(['agent', 'add', 'gemini'])).stdout).toMatch(/fills every role.*\/auth/s);

  const { stdout } = await countersign.cli(['agent', 'list']);
  expect(stdout).toMatch(/gemini +added/);
  expect(stdout).toMatch(/qwen +not installed +npm install -g/);
  expect(readFileSync(path.join(countersign.home, 'config.yml'), 'utf8')).toContain('preset: gemini');
  expect(existsSync(record)).toBe(false);
});

it.each([
  ['its run is cancelled', (runId) => mutate(countersign, 'cancelRun', 'RunInput', { runId })],
  ['the server is killed', () => countersign.kill()],
])('ends an agent that waits for an answer when %s', async (_, end) => {
  const isRunning = (): boolean =>
    execFileSync('ps', ['-axww', '-o', 'args'], { encoding: 'utf8' }).includes(record);
  const project = await addProject(countersign, {
    'countersign.yml': 'permissions: { ask: [{ path: b.txt }] }',
  });
  const input = { projectId: project.id, goal: '[write b.txt]', mode: 'AGENT' };
  const { id } = await mutate(countersign, 'startRun', 'StartRunInput', input);
  const query = 'query ($id: ID) { conversations(runId: $id) { turns { status failure { message } } } }';
  await eventually(async () => {
    expect(JSON.stringify(await countersign.graphql(query, { id }))).toContain('WAITING');
  });
  expect(isRunning()).toBe(true);

  await end(id);
  await eventually(() => !isRunning());
});
