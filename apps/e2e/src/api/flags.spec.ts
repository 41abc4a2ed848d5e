import { startCountersign } from '../harness';
import { chunk, runPackage, SETTINGS } from './testing/packages';
import { addProject, codes, mutate, Session } from './testing/sessions';

const TEST = "// Sums.\nit('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const FLAGS = 'flags { code path line }';

let countersign;

beforeAll(async () => {
  countersign = await startCountersign({ settings: SETTINGS });
});
afterAll(() => countersign.stop());

it('keeps a skipped test, a deleted assertion and a narrowed script from landing until they are accepted', async () => {
  const { start } = await addProject(countersign, {
    'a.test.js': TEST,
    'b.test.js': TEST,
    'c.test.js': TEST.replaceAll('add', 'sum'),
    'package.json': '{ "scripts": { "test": "jest" } }\n',
  });
  const session = await start();
  session.write('a.test.js', TEST.replace('it(', 'it.skip('));
  session.write('b.test.js', TEST.replace(/ +expect.*\n/, ''));
  session.write('package.json', '{ "scripts": { "test": "jest c.test" } }\n');
  await session.ready();
  expect((await session.get(FLAGS)).flags).toEqual([
    { code: 'TEST_SKIPPED', path: 'a.test.js', line: 2 },
    { code: 'ASSERTION_REMOVED', path: 'b.test.js', line: 3 },
    { code: 'CHECK_CONFIG_CHANGED', path: 'package.json', line: 1 },
  ]);
  await expect(session.land()).rejects.toMatchObject({ code: 'GATE_CLOSED' });
  await session.approve({ waive: ['FLAGGED'], reason: 'Agreed' });
  expect(codes(await session.get())).toEqual([]);
});

it('reads inputs that are large enough for a thread of their own, with the same results', async () => {
  const cases = `seq 9000 | sed 's|.*|<testcase name="test & of a suite that has grown rather large"/>|'`;
  const { id: projectId, start } = await addProject(countersign, {
    'countersign.yml': 'checks:\n  test: { run: sh report.sh, report: data/out.xml }\n',
    'report.sh': `mkdir data; { echo '<testsuite>'; ${cases}; echo '</testsuite>'; } > data/out.xml`,
    'a.test.js': TEST,
  });
  const session = await start();
  session.write('a.test.js', TEST.replace('it(', 'it.skip('));
  session.write('orders.csv', `${'1,a customer of the shop,paid\n'.repeat(20_000)}${countersign.token}\n`);
  const { blockers, flags } = await session.validate();
  expect(blockers).toContainEqual(
    expect.objectContaining({ code: 'SECRET', message: expect.stringContaining('Line 20001 of orders.csv') }),
  );
  expect(flags).toContainEqual({ code: 'TEST_SKIPPED', path: 'a.test.js' });
  const { validations } = await session.get('validations(kinds: [CHECK]) { report { counts { passed } } }');
  expect(validations).toEqual([{ report: { counts: { passed: 9000 } } }]);

  const text = `${'# A line of a long preamble\n'.repeat(1000)}titel: Shop\n`;
  await expect(
    mutate(countersign, 'importWorkPackage', 'ImportWorkPackageInput', { projectId, text }),
  ).rejects.toMatchObject({ code: 'BAD_INPUT', message: expect.stringContaining('line 1001') });
});

it('excuses an undo for the tests that it takes back, and for no others', async () => {
  const { start } = await addProject(countersign, { 'old.test.js': TEST });
  const session = await start();
  await session.create('new.test.js', TEST.replaceAll('add', 'sum'));
  await session.ready();
  await session.land();
  const { id, workspacePath } = await session.call('undoSession', 'SessionInput', {}, 'id workspacePath');
  const undo = new Session(countersign, id, workspacePath);
  expect((await undo.settled()).flags).toEqual([]);
  await undo.apply({ type: 'DELETE', path: 'old.test.js' });
  expect((await undo.get()).flags).toEqual([{ code: 'TEST_REMOVED', path: 'old.test.js' }]);
});

it('shows QA a test that a chunk skips, and commits the chunk only once a person accepts it', async () => {
  const work = await runPackage(
    countersign,
    { chunks: [chunk('api')] },
    {
      'a.test.js': TEST,
      'developer.sh': "sed 's/^it(/it.skip(/' a.test.js > next && mv next a.test.js; echo Done.",
      'qa.sh':
        "if has 'keeps tests in a.test.js from counting'; then pass; else block scope_change Unseen; fi",
    },
  );
  const { chunks, questions } = await work.until('WAITING');
  expect(chunks).toMatchObject([{ hold: { reason: 'NEEDS_WAIVER' }, session: { status: 'OPEN' } }]);
  expect(questions[0].details).toContain('it.skip(');
  await work.answer(/chunk api/, 'accept', 'Agreed');
  expect((await work.until('IN_REVIEW')).chunks[0].status).toBe('DONE');
});
