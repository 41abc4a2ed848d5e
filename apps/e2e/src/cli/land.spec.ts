import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createRepository, eventually, startCountersign } from '../harness';
import { blockersOf, createProject, exec, sessionOf } from './testing/fixture';

let countersign: Countersign;
beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

const land = (id: string, ...args: string[]) => countersign.cli(['land', id, '--yes', '--json', ...args]);
const show = async (id: string) => sessionOf(await countersign.cli(['session', 'show', id, '--json']));

it('checkpoints and checks edits made by hand, and lands only with consent', async () => {
  const project = createProject();
  const { shortId, workspacePath } = sessionOf(
    await countersign.cli(['session', 'start', 'Count', '--repo', project.path, '--json']),
  );
  writeFileSync(path.join(workspacePath, 'value.txt'), 'two\n');

  const unconfirmed = await countersign.cli(['land', shortId]);
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(unconfirmed.stdout).toMatch(/value\.txt[^]*✓ test passed/);
  expect((await show(shortId)).reviews).toEqual([]);

  const landed = await land(shortId);
  expect(landed.code).toBe(0);
  expect(landed.json()).toMatchObject({ status: 'LANDED', landedCommit: project.git('rev-parse', 'main') });
  expect(project.read('value.txt')).toBe('two\n');
  expect(await countersign.cli(['land', shortId])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Landed on main'),
  });
});

it('never approves a change whose check fails, even with a waiver', async () => {
  const project = createProject();
  const { id } = sessionOf(await exec(countersign, project, 'echo broken > value.txt'));
  const result = await land(id, '--waive', 'CHECK_FAILED', '--reason', 'Please');
  expect(result.code).toBe(1);
  expect(result.json()).toMatchObject({ status: 'OPEN', reviews: [] });
  expect(project.read('value.txt')).toBe('one\n');
});

it('names the waiver that a project without checks needs, and keeps an earlier one', async () => {
  const project = createRepository();
  const started = await exec(countersign, project, 'echo text > NOTES.md');
  const { id, shortId } = sessionOf(started);
  expect(started.code).toBe(0);

  const refused = await countersign.cli(['land', id, '--yes']);
  expect(refused.code).toBe(1);
  expect(refused.stdout).toContain(`Next: countersign land ${shortId} --waive NO_CHECKS --reason`);

  await countersign.cli(['session', 'approve', id, '--waive', 'no_checks', '--reason', 'Only prose']);
  expect((await land(id)).json()).toMatchObject({
    status: 'LANDED',
    reviews: [{ waived: ['NO_CHECKS'], reason: 'Only prose' }],
  });
});

it('lands with a waiver of its own', async () => {
  const { id } = sessionOf(await exec(countersign, createRepository(), 'echo text > NOTES.md'));
  expect((await land(id, '--waive', 'NO_CHECKS', '--reason', 'Only prose')).json()).toMatchObject({
    status: 'LANDED',
  });
});

it("exits 1 while the user's own edit is in the way, and lands once it is gone and the target has moved", async () => {
  const project = createProject();
  const { id } = sessionOf(await exec(countersign, project, 'echo two > value.txt'));
  project.write('value.txt', 'mine\n');
  const busy = await land(id);
  expect([busy.code, blockersOf(busy)]).toEqual([1, ['TARGET_BUSY']]);

  project.commit('Move on', { 'value.txt': 'one\n', 'other.txt': 'other\n' });
  expect((await land(id)).code).toBe(0);
  expect([project.read('value.txt'), project.read('other.txt')]).toEqual(['two\n', 'other\n']);
});

it('lands by the answer to a question', async () => {
  const project = createProject();
  const { id, shortId } = sessionOf(await exec(countersign, project, 'echo two > value.txt'));
  const [, answer = '', question = ''] = await eventually(async () =>
    /Answer (\w+) .*question answer (\w+)/.exec(
      (await countersign.cli(['question', 'list', '--session', shortId])).stdout,
    ),
  );
  expect((await countersign.cli(['status', '--repo', project.path])).stdout).toMatch(
    new RegExp(`${question}[^]*${shortId} +needs approval`),
  );

  expect((await countersign.cli(['question', 'answer', question, 'perhaps'])).code).toBe(2);
  expect((await countersign.cli(['question', 'answer', question, answer, '--json'])).json()).toMatchObject({
    status: 'ANSWERED',
  });
  await eventually(async () => (await show(id)).status === 'LANDED');
  expect(project.read('value.txt')).toBe('two\n');
});
