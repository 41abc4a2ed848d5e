import { userInfo } from 'node:os';
import { join } from 'node:path';
import { itWith } from '@countersign/test-programs';
import { TestProject } from './testing/test-project';

const TOOLS = join(__dirname, '../../../../node_modules/.bin');
const suite = (head = '') => `${head}
describe('sum', () => {
  it('keeps zero', () => {});
  it('adds', () => { throw new Error('got 4'); });
  it.skip('carries', () => {});
});`;
const RUNNERS = [
  {
    program: 'node',
    command: 'node --test',
    files: { 'a.test.js': suite("const { describe, it } = require('node:test');") },
  },
  // A script that sets NODE_OPTIONS is how Jest is called for ES modules.
  {
    program: `${TOOLS}/jest`,
    command: `NODE_OPTIONS=--no-warnings ${TOOLS}/jest -i`,
    files: { 'a.test.js': suite(), 'package.json': '{}' },
  },
  {
    program: `${TOOLS}/vitest`,
    command: `${TOOLS}/vitest run`,
    files: { 'a.test.mjs': suite("import { describe, it } from 'vitest';") },
  },
  { program: `${TOOLS}/mocha`, command: `${TOOLS}/mocha --reporter tap`, files: { 'test/a.js': suite() } },
  {
    program: 'pytest',
    command: 'PYTHONPATH=. pytest -q',
    files: {
      'test_a.py':
        'import pytest\ndef test_keeps_zero(): pass\ndef test_adds(): assert 0, "got 4"\ndef test_carries(): pytest.skip()\n',
    },
  },
  {
    program: 'go',
    command: 'go list ./... && go test -vet=off ./...',
    files: {
      'go.mod': 'module sum\n',
      'a_test.go': `package sum\nimport "testing"\nfunc TestKeepsZero(t *testing.T) {}
func TestAdds(t *testing.T) { t.Error("got 4") }\nfunc TestCarries(t *testing.T) { t.Skip() }\n`,
    },
  },
  {
    program: 'cargo',
    command: `RUSTUP_HOME=\${RUSTUP_HOME:-${userInfo().homedir}/.rustup} cargo test -q -- --test-threads=1`,
    files: {
      'tests/a.rs': '#[test] fn adds() { panic!("got 4") }\n',
      'tests/b.rs': '#[test] fn a_zero() {}\n#[test] #[ignore] fn b_carries() {}\n',
      'Cargo.toml': '[package]\nname = "sum"\nversion = "1.0.0"\n',
    },
  },
];

for (const { program, command, files } of RUNNERS) {
  itWith(program)(`names each test of ${program.replace(/.*\//, '')}, with no reporter set`, async () => {
    const { report, output } = await (await TestProject.create(files)).check(command);
    expect({ output, ...report }).toMatchObject({
      fault: null,
      tests: [
        {
          name: expect.stringMatching(/adds$/i),
          status: 'FAILED',
          file: Object.keys(files).find((file) => file.includes('test')),
          message: expect.stringContaining('got 4'),
        },
        { name: expect.stringMatching(/zero$/i), status: 'PASSED' },
        { name: expect.stringMatching(/carries$/i), status: 'SKIPPED' },
      ],
    });
  });
}

it('does not count the tests of a runner that a test starts', async () => {
  const inner = `require('node:child_process').spawnSync('${TOOLS}/mocha', ['inner.js'])`;
  const project = await TestProject.create({
    'test/a.js': `it('runs another', () => { ${inner}; });`,
    'inner.js': suite(),
  });
  const { report } = await project.check(`${TOOLS}/mocha --timeout 0`);
  expect(report.tests.map(({ name }) => name)).toEqual(['runs another']);
});

it('has Mocha run only the wanted files, unless one of them may serve the others', async () => {
  const project = await TestProject.create({
    'test/a.js': `describe('a', () => { before(() => { throw new Error('ran'); }); it('one', () => {}); });`,
    'test/b.js': `describe('b', () => { it('two', () => { if (!global.ready) throw new Error('no hook'); }); });`,
    'test/shared.js': 'before(() => { global.ready = true; });',
  });
  const statuses = async (testFiles) =>
    (await project.check(`${TOOLS}/mocha`, {}, { testFiles })).report.tests.map(({ status }) => status);
  expect(await statuses(['test/b.js'])).toEqual(['PASSED']);
  expect(await statuses(['test/b.js', 'test/shared.js'])).toEqual(['FAILED', 'PASSED']);
});

itWith('pytest')('counts every call of pytest in a check, but none that a test makes', async () => {
  const project = await TestProject.create({
    'test_a.py': 'def test_fails(): assert 0\n',
    'test_b.py': 'import os\ndef test_runs_another(): os.system("pytest inner.py")\n',
    'inner.py': 'def test_inner(): assert 0\n',
  });
  const { report } = await project.check('pytest test_a.py || true; pytest test_b.py');
  expect(report.tests).toMatchObject([
    { name: expect.stringMatching(/test_fails$/), status: 'FAILED' },
    { name: expect.stringMatching(/test_runs_another$/), status: 'PASSED' },
  ]);
});

it('has Mocha go through all tests where they are meant to fail', async () => {
  const project = await TestProject.create({
    'test/a.js': `it('fails late', (done) => { done(); setImmediate(() => { throw new Error('late'); }); });
      it('waits for nothing', (done) => { require('node:net').createServer().listen(0, '127.0.0.1'); });
      it('waits for a timer', (done) => { setTimeout(done, 100); });`,
  });
  const { report } = await project.check(`${TOOLS}/mocha --bail --timeout 1h`, {}, { expectsFailures: true });
  expect(report.tests).toContainEqual(
    expect.objectContaining({ name: 'waits for a timer', status: 'PASSED' }),
  );
});
