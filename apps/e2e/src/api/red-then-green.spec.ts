import { availableParallelism } from 'node:os';
import { eventually, startCountersign } from '../harness';
import { addProject, codes, mutate, Session } from './testing/sessions';

const JUNIT = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml';
const TAP = 'node --test --test-reporter=tap';
const PROOF = 'proof { status summary failingTests validation { files } }';
const REPORT = 'validations { status report { fault tests { name status file change failsOnBase } } }';
const FIXED = 'exports.sum = (a, b) => a + b;\n';

const testFile = (...tests) =>
  `const { test } = require('node:test');\nconst { equal } = require('node:assert');\nconst { sum } = require('./sum');\n${tests.join('\n')}\n`;
const ZERO = "test('keeps zero', () => equal(sum(1, 0), 1));";
const ADDS = "test('adds', () => equal(sum(1, 2), 3));";

let countersign;
beforeAll(async () => {
  countersign = await startCountersign();
});
afterAll(() => countersign.stop());

function project(check, more = '', files = {}) {
  return addProject(countersign, {
    'countersign.yml': `checks:\n  test: ${JSON.stringify(check)}\n${more}`,
    'sum.js': 'exports.sum = (a, b) => a - b;\n',
    'sum.test.js': testFile(ZERO),
    ...files,
  });
}

async function change(start, files, more?) {
  const session = await start('Fix the sum', more);
  for (const [file, text] of Object.entries(files)) session.write(file, text);
  return session;
}

it('proves a real fix red then green, and asks a person only afterwards', async () => {
  const { start } = await project({ run: JUNIT, runFiles: `${JUNIT} {files}` });
  const file = 'adds $HOME.test.js';
  const session = await change(start, { 'sum.js': FIXED, [file]: testFile(ADDS) });
  await session.queue();
  await eventually(async () => (await session.questions()).length > 0);

  expect((await session.get(PROOF)).proof).toEqual({
    status: 'PROVED',
    summary: 'Fails without the change, passes with it.',
    failingTests: ['adds'],
    validation: { files: [file] },
  });
  expect(codes(await session.get())).toEqual(['NOT_APPROVED']);
  expect((await session.get(REPORT)).validations.map(({ report }) => report.tests)).toEqual([
    [
      { name: 'adds', status: 'PASSED', file, change: 'ADDED', failsOnBase: false },
      { name: 'keeps zero', status: 'PASSED', file: 'sum.test.js', change: null, failsOnBase: false },
    ],
  ]);
  const { stdout } = await countersign.cli(['session', 'show', session.id]);
  expect(stdout).toContain('Fails without the change, passes with it.');
  expect(stdout).toContain('Tests: 2 passed. Since the base: 1 added.');
});

(availableParallelism() > 1 ? it : it.skip)(
  'runs the proof beside the check, and stops it when that fails',
  async () => {
    // Only the proof has the new test without the new source, and so sleeps.
    const { start } = await project('[ -e new.test.js ] || exit 0; [ -e new.js ] || sleep 100; exit 1');
    const session = await change(start, { 'new.js': FIXED, 'new.test.js': testFile(ADDS) });
    const proofs = async () => (await session.get('validations(kinds: [PROOF]) { status }')).validations;
    expect(codes(await session.validate())).toContain('CHECK_FAILED');
    expect(await proofs()).toEqual([{ status: 'CANCELLED' }]);

    await session.validate();
    expect(await proofs()).toHaveLength(1);
  },
);

it('flags a vacuous test, keeps the waiver when the target moves, and asks no proof of an undo', async () => {
  const { start, repository } = await project(TAP);
  const vacuous = testFile("test('is a number', () => equal(typeof sum(1, 2), 'number'));");
  const session = await change(start, { 'sum.js': FIXED, 'sum.test.js': vacuous });
  await session.approve({ tree: (await session.call('takeCheckpoint', 'SessionInput', {}, 'tree')).tree });
  await session.queue();
  // It is approved already, so only the wait for the proof keeps the gate closed until the flag is there.
  let wasOpen = false;
  await eventually(async () => {
    const { gate, flags } = await session.get('gate { open } flags { code }');
    wasOpen ||= gate.open;
    return flags.some(({ code }) => code === 'TESTS_PASS_WITHOUT_CHANGE');
  });
  expect(wasOpen).toBe(false);

  expect((await session.settled()).flags).toContainEqual({
    code: 'TESTS_PASS_WITHOUT_CHANGE',
    path: 'sum.test.js',
  });
  await expect(session.call('landSession')).rejects.toThrow('pass without the change');
  await session.approve({ waive: ['FLAGGED'], reason: 'Checked by hand' });
  repository.commit('Move the target', { 'b.txt': 'b\n' });
  expect((await session.land()).status).toBe('LANDED');
  expect((await session.get('validations(kinds: [PROOF]) { status }')).validations).toHaveLength(2);

  const { id } = await mutate(countersign, 'undoSession', 'SessionInput', { sessionId: session.id });
  const undo = new Session(countersign, id, '');
  await undo.settled();
  expect(await undo.get(`${PROOF} validations(kinds: [CHECK, PROOF]) { kind }`)).toEqual({
    proof: null,
    validations: [{ kind: 'CHECK' }],
  });
});

it('blocks until a required proof shows a failed assertion', async () => {
  const { start } = await project(
    'node --test',
    'profiles:\n  fixes: { types: [fix], checks: [test], proof: required }\n',
  );
  const session = await change(start, { 'sum.js': FIXED }, { changeType: 'fix' });
  const standing = async () => [codes(await session.validate()), (await session.get(PROOF)).proof.status];
  expect(await standing()).toEqual([['NOT_PROVED', 'NOT_APPROVED'], 'MISSING']);

  session.write('tax.js', '');
  session.write('tax.test.js', "require('./tax');\n");
  expect(await standing()).toEqual([['NOT_PROVED', 'NOT_APPROVED'], 'FAILS_TO_LOAD']);

  session.write('sum.test.js', testFile(ZERO, ADDS));
  expect(await standing()).toEqual([['NOT_APPROVED'], 'PROVED']);
});

it('marks a failure that the base has too, and needs no proof of tests alone', async () => {
  const { start } = await project(TAP, '', { 'sum.test.js': testFile(ZERO, ADDS) });
  const session = await change(start, { 'sum.test.js': testFile(ADDS, "test('fails', () => equal(1, 2));") });
  await session.validate();
  const { proof, validations } = await session.get(`${PROOF} ${REPORT}`);
  expect(proof).toBeNull();
  expect(validations[0].report.tests).toMatchObject([
    { name: 'fails', file: 'sum.test.js', change: 'ADDED', failsOnBase: false },
    { name: 'adds', change: null, failsOnBase: true },
    { name: 'keeps zero', change: 'REMOVED' },
  ]);
});

it('lets no broken or committed report change a verdict', async () => {
  const { start } = await project({ run: "echo '<testsuite><testca' > new.xml", report: '*.xml' }, '', {
    'old.xml': '<testsuite><testcase name="old"><failure/></testcase></testsuite>',
  });
  const session = await change(start, { 'sum.js': FIXED });
  await session.validate();
  expect((await session.get(REPORT)).validations).toEqual([
    { status: 'PASSED', report: { fault: 'new.xml could not be read: it is cut off.', tests: [] } },
  ]);
});
