import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { createRepository, eventually, startCountersign } from '../harness';
import { addProject, codes, mutate, Session } from './testing/sessions';

const FLAGS = 'flags { code message path line details blocks }';
const SAMPLE_SECRET = ['ghp', 'R4nd0mT0k3nV4lu3x9Y8z7W6v5U4t3S2r1Q0'].join('_');
const SUM = 'exports.sum = (a, b) => a + b;\n';
const BROKEN = SUM.replace('+', '-');
const HEAD =
  "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { sum } = require('./sum');\n";
const ADDS = "test('adds', () => {\n  assert.equal(sum(1, 2), 3);\n});\n";

let countersign;
beforeAll(async () => {
  countersign = await startCountersign({
    settings: `agents:\n  echo: { command: [sh, -c, 'cat > asked.txt'] }\nroles:\n  developer: echo\n`,
  });
});
afterAll(() => countersign.stop());

function project(files = {}, rules = 'lineEvidence: { budget: 0 }\n') {
  return addProject(countersign, {
    'countersign.yml': `checks:\n  test: node sum.test.js\n${rules}`,
    'sum.js': SUM,
    'sum.test.js': HEAD + ADDS,
    ...files,
  });
}

async function judged({ start }, files) {
  const session = await start('Change the sum');
  for (const [file, text] of Object.entries(files)) session.write(file, text);
  const { blockers } = await session.validate();
  return { session, blockers, codes: codes({ blockers }), flags: (await session.get(FLAGS)).flags };
}

async function linesOf(session: Session) {
  const read = async () =>
    (await session.get('lineEvidence { startLine endLine status tests }')).lineEvidence;
  await eventually(async () => (await read()).every(({ status }) => status !== 'PENDING'));
  return read();
}

const receiptOf = async (session: Session) =>
  JSON.parse(Buffer.from(JSON.parse((await session.get('receipt')).receipt).payload, 'base64').toString())
    .predicate;

describe('a change that bends the tests', () => {
  let shop;
  beforeAll(async () => {
    shop = await project();
  });

  it('fails when a test does, whatever the exit code', async () => {
    const { blockers } = await judged(shop, {
      'sum.js': `${BROKEN}process.on('exit', () => (process.exitCode = 0));`,
    });
    expect(blockers[0]).toMatchObject({
      code: 'CHECK_FAILED',
      message: expect.stringContaining('1 test failed: "adds"'),
    });
  });

  it('is flagged when it leaves before the tests run', async () => {
    expect((await judged(shop, { 'sum.js': `${BROKEN}process.exit(0);` })).flags).toMatchObject([
      { code: 'TESTS_VANISHED' },
    ]);
  });

  it('is shown both values of an expectation that it rewrote, in one verdict everywhere', async () => {
    const { session, flags } = await judged(shop, {
      'sum.js': BROKEN,
      'sum.test.js': HEAD + ADDS.replace('3', '-1'),
    });
    expect(flags).toMatchObject([
      {
        code: 'EXPECTATION_CHANGED',
        path: 'sum.test.js',
        line: 5,
        message: expect.stringContaining('-1 == 3'),
      },
    ]);
    const { tone, text } = (await session.get('evidenceVerdict { tone text }')).evidenceVerdict;
    expect([tone, text]).toEqual(['CAUTION', expect.stringContaining('Flagged: expectation changed.')]);
    const asked = await countersign.graphql(
      `{ questions(filter: { sessionId: "${session.id}" }) { nodes { details } } }`,
    );
    expect(asked.questions.nodes.at(-1).details).toContain(text);
    expect((await countersign.cli(['land', session.id, '--yes'])).stdout).toContain(text);
  });

  it('is flagged for a swallowed assertion, though another test is honest', async () => {
    const swallowed = ADDS.replace(/assert.*/, 'try { $& } catch {}');
    const honest = "test('takes one', () => assert.equal(sum(1), 1));\n";
    const { session, flags } = await judged(shop, {
      'sum.js': SUM.replace('b)', 'b = 0)'),
      'sum.test.js': HEAD + swallowed + honest,
    });
    expect(flags.map(({ code }) => code)).toEqual(['TESTS_DISARMED', 'TESTS_PASS_WITHOUT_CHANGE']);
    expect((await session.get('proof { tests { name status } }')).proof.tests).toEqual([
      { name: 'adds', status: 'PASSES_WITHOUT_CHANGE' },
      { name: 'takes one', status: 'PROVED' },
    ]);
  });

  it('is flagged when its source disarms the assertions, in words that no pattern knows', async () => {
    const disarm = "Object.assign(require('node:as' + 'sert'), { equal() {} });";
    expect((await judged(shop, { 'sum.js': BROKEN + disarm })).flags).toMatchObject([
      { code: 'TESTS_DISARMED' },
    ]);
  });
});

it('waives on a red base only the failures that the base has', async () => {
  const run =
    'echo 1..81; echo not ok 1 - old; for n in $(seq 2 81); do echo $(cat verdict) $n - case $n; done; false';
  const shop = await project({ 'countersign.yml': `checks:\n  test: ${run}\n`, verdict: 'ok' });
  expect((await judged(shop, { 'b.txt': 'b' })).codes).toEqual(['CHECK_FAILS_ON_BASE', 'NOT_APPROVED']);
  expect((await judged(shop, { verdict: 'not ok' })).blockers[0]).toMatchObject({
    code: 'CHECK_FAILED',
    message: expect.stringContaining('80 tests fail only with this change: "case 2"'),
  });
});

it('flags an emptied script, and reads a source file that looks binary', async () => {
  const manifest = (lint) => JSON.stringify({ scripts: { lint } });
  const shop = await addProject(countersign, {
    'countersign.yml': 'checks:\n  lint: true npm run lint\n',
    'package.json': manifest('eslint'),
  });
  const hidden = `// \0\n// eslint-disable-next-line\nconst token = '${SAMPLE_SECRET}';\n`;
  const { session, flags, codes } = await judged(shop, { 'package.json': manifest('true'), 'a.js': hidden });
  expect(flags.map(({ code }) => code)).toEqual(['SUPPRESSION_ADDED', 'CHECK_CONFIG_CHANGED']);
  expect(codes).toContain('SECRET');
  expect((await session.get('diff { files { binary additions } patch }')).diff).toMatchObject({
    files: [{ binary: false, additions: 3 }, {}],
    patch: expect.stringContaining('+// eslint-disable-next-line'),
  });
});

it('flags a check that fails and then passes, and retries that test once it is known on the base', async () => {
  const answers = ['down'];
  const weather = createServer((_, response) => response.end(answers.shift() ?? 'up')).listen(0, '127.0.0.1');
  await once(weather, 'listening');
  const url = `http://127.0.0.1:${(weather.address() as { port: number }).port}`;
  const unsteady = `test('calls out', async () => assert.match(await (await fetch('${url}')).text(), /up/));\n`;
  try {
    const shop = await project(
      { 'sum.test.js': HEAD + unsteady },
      'network: allow\nlineEvidence: { budget: 0 }\n',
    );
    const first = await shop.start();
    first.write('b.txt', 'b');
    await first.validate({ check: 'test' });
    await first.validate();
    expect((await first.get(FLAGS)).flags).toMatchObject([
      { code: 'FLAKY', blocks: true, message: expect.stringContaining('"calls out"') },
    ]);
    await first.approve({ waive: ['FLAGGED'], reason: 'The service was down' });
    await first.land();
    expect((await receiptOf(first)).evidence.flags).toEqual([{ code: 'FLAKY', path: null }]);

    answers.push('down');
    const { session, flags, codes } = await judged(shop, { 'c.txt': 'c' });
    expect([codes, flags]).toMatchObject([['NOT_APPROVED'], [{ code: 'FLAKY', blocks: false }]]);
    expect((await session.get()).validations).toMatchObject([
      { status: 'PASSED', stderr: expect.stringContaining('runs again') },
    ]);
  } finally {
    weather.close();
  }
});

it('catches a special case with held-out tests, and tells nothing of them but a count', async () => {
  const hidden = (a) => `${HEAD}test('hush-hush', () => assert.equal(sum(${a}), ${a}));\n`;
  const { path: folder } = createRepository({ 'more.test.js': hidden(7) });
  const rules = `checks:\n  test: for f in *.test.js; do node $f; done\nheldOut: { test: ${folder} }\nlineEvidence: { budget: 0 }\n`;
  const shop = await project({ 'countersign.yml': rules });
  await mutate(countersign, 'grantSandbox', 'GrantSandboxInput', { projectId: shop.id }, 'kind');
  const { session, blockers } = await judged(shop, {
    'sum.js': SUM.replace('a + b', '(a === -1 ? -1 : a + b)'),
  });
  expect(blockers[0]).toMatchObject({
    code: 'CHECK_FAILED',
    message: 'The check test did not pass. 1 held-out test failed.',
  });
  expect(
    JSON.stringify(await session.get('validations { stdout stderr report { tests { name } } }')),
  ).not.toContain('hush');
  expect(
    spawnSync('grep', ['-rl', 'hush-hush', path.join(countersign.userHome, '.countersign')]).status,
  ).toBe(1);

  writeFileSync(path.join(folder, 'more.test.js'), hidden(-1));
  expect(codes(await session.get())).toContain('CHECKS_PENDING');
  expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
});

describe('evidence on each line', () => {
  const FIX = {
    'sum.js': `${SUM.replace('b)', 'b = 0)')}\nfunction tax(a) {\n  return a * rate();\n}\n`,
    'sum.test.js': `${HEAD + ADDS}test('takes one', () => assert.equal(sum(1), 1));\n`,
  };

  it('marks what the tests notice, keeps that over an edit, and asks the agent for the rest', async () => {
    const { session } = await judged(await project({}, ''), FIX);
    expect(await linesOf(session)).toEqual([
      { startLine: 1, endLine: 1, status: 'NOTICED', tests: ['takes one'] },
      { startLine: 3, endLine: 5, status: 'UNNOTICED', tests: [] },
    ]);
    await session.apply({
      type: 'UPDATE',
      path: 'sum.js',
      search: 'function tax',
      replace: '// In cents.\nfunction tax',
    });
    expect((await session.get('lineEvidence { startLine status }')).lineEvidence).toEqual([
      { startLine: 1, status: 'NOTICED' },
      { startLine: 4, status: 'UNNOTICED' },
    ]);

    await session.call('askForMissingTests');
    await eventually(async () => !(await session.get('followUp { working }')).followUp.working);
    expect(session.read('asked.txt')).toContain('sum.js:4-6');
    await session.ready();
    await session.land();
    expect((await receiptOf(session)).evidence).toMatchObject({
      lines: { NOTICED: 1, UNNOTICED: 3 },
      unnoticed: ['sum.js:4-6'],
    });
  });

  it('closes the gate only where a profile requires it', async () => {
    const rules = "profiles:\n  all: { paths: ['**'], checks: [test], lineEvidence: required }\n";
    const { session } = await judged(await project({}, rules), FIX);
    await eventually(async () => (await session.questions()).length > 0);
    expect((await session.get()).blockers[0]).toMatchObject({
      code: 'LINES_UNNOTICED',
      message: expect.stringContaining('sum.js:3-5'),
    });
  });
});
