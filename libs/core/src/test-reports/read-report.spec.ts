import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isTestReport } from './read-report';
import { read } from './testing/reports';

const rows = ({ tests }) =>
  tests.map(({ status, name, file, failedToLoad }) => [status, name, file, failedToLoad]);

describe('node:test', () => {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'reports-')));
  const sources = {
    'load.test.js': "require('./missing');",
    'sum.test.js': `const { describe, it } = require('node:test');
      const assert = require('node:assert');
      describe('sum', () => {
        it('keeps 0 < 1 & "#"', () => {});
        it('adds', () => assert.strictEqual(1 - 2, 3));
        it.skip('carries', () => {});
      });
      it('rounds', { todo: true }, () => assert.fail());`,
  };
  const run = (reporter) => {
    const options = { cwd: directory, encoding: 'utf8', env: {} };
    const { stdout } = spawnSync(process.execPath, ['--test', `--test-reporter=${reporter}`], options);
    return read(stdout, { directory, files: Object.keys(sources) });
  };
  beforeAll(() =>
    Object.entries(sources).forEach(([name, text]) => writeFileSync(join(directory, name), text)),
  );
  afterAll(() => rmSync(directory, { recursive: true }));

  it.each(['tap', 'junit', 'spec'])('is read from %s, failures first', async (reporter) => {
    const report = await run(reporter);
    const file = reporter === 'spec' ? null : 'sum.test.js';
    expect(rows(report)).toEqual(
      expect.arrayContaining([
        ['FAILED', 'load.test.js', 'load.test.js', true],
        ['FAILED', 'sum › adds', 'sum.test.js', false],
        ['PASSED', expect.stringContaining('sum › keeps 0 < 1 & '), file, false],
        ['SKIPPED', 'sum › carries', file, false],
        ['SKIPPED', 'rounds', file, false],
      ]),
    );
    expect(report.tests.map(({ status }) => status === 'FAILED')).toEqual([true, true, false, false, false]);
    const { message } = report.tests.find(({ name }) => name === 'sum › adds');
    expect(message).toContain('-1 !== 3');
    if (reporter === 'spec') expect(message).not.toContain('generatedMessage');
    expect(message).not.toMatch(new RegExp(`${directory}|node:internal`));
  });
});

it("reads Jest's XML", async () => {
  const report = await read(
    `<?xml version="1.0"?><testsuites name="jest tests"><testsuite name="cart" tests="2">
      <testcase classname="cart is empty" name="cart is empty" time="0.002"></testcase>
      <testcase classname="cart adds" name="cart adds" time="0.25" file="src/cart.spec.ts">
        <failure>Error: expect(received).toBe(expected)&#10;Expected: &quot;&lt;b&gt;&quot;</failure>
      </testcase></testsuite></testsuites>`,
    { subdirectory: 'web', files: ['api/src/cart.spec.ts', 'web/src/cart.spec.ts'] },
  );
  expect(rows(report)).toEqual([
    ['FAILED', 'cart adds', 'web/src/cart.spec.ts', false],
    ['PASSED', 'cart is empty', null, false],
  ]);
  expect(report.tests[0]).toMatchObject({
    durationMs: 250,
    message: expect.stringContaining('\nExpected: "<b>"'),
  });
});

it("reads pytest's XML", async () => {
  const report = await read(
    `<testsuites><testsuite name="pytest">
      <testcase classname="" name="tests.test_new"><error message="collection failure">E   ImportError: cannot import name 'tax'</error></testcase>
      <testcase classname="tests.test_cart.TestCart" name="test_adds[1]"><failure message="assert 1 == 2">E   assert 1 == 2</failure></testcase>
      <testcase classname="tests.test_cart" name="test_later"><skipped type="pytest.skip" message="later"/></testcase>
    </testsuite></testsuites>`,
    { files: ['tests/test_new.py', 'tests/test_cart.py'] },
  );
  expect(rows(report)).toEqual([
    ['FAILED', 'pytest › tests.test_new', 'tests/test_new.py', true],
    ['FAILED', 'tests.test_cart.TestCart › test_adds[1]', 'tests/test_cart.py', false],
    ['SKIPPED', 'tests.test_cart › test_later', 'tests/test_cart.py', false],
  ]);
});

it("reads Surefire's XML", async () => {
  const file = 'core/src/test/java/shop/CartTest.java';
  const report = await read(
    `<testsuite name="shop.CartTest"><properties><property name="os" value="Linux"/></properties>
      <testcase name="adds" classname="shop.CartTest$Nested" time="1,200.5"><failure message="expected: &lt;2&gt;"><![CDATA[AssertionFailedError: expected: <2> &amp;]]></failure></testcase>
      <testcase name="retries" classname="shop.CartTest"><flakyFailure message="once"/></testcase>
    </testsuite>`,
    { files: [file] },
  );
  expect(rows(report)).toEqual([
    ['FAILED', 'shop.CartTest$Nested › adds', file, false],
    ['PASSED', 'shop.CartTest › retries', file, false],
  ]);
  expect(report.tests[0]).toMatchObject({
    durationMs: 1_200_500,
    message: 'AssertionFailedError: expected: <2> &amp;',
  });
});

it("reads Gradle's XML, down to the line and without the frames of JUnit", async () => {
  const file = 'src/test/java/shop/CalcTest.java';
  const failure = 'org.opentest4j.AssertionFailedError: expected: &lt;3&gt; but was: &lt;-1&gt;';
  const { tests } = await read(
    `<testsuite name="shop.CalcTest"><testcase name="adds()" classname="shop.CalcTest" time="0.02">
    <failure message="${failure}">${failure}
\tat org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:151)
\tat app//shop.CalcTest.adds(CalcTest.java:6)
\tat java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
</failure></testcase><testcase name="later()" classname="shop.CalcTest" time="0.0"><skipped/></testcase>
    <system-out><![CDATA[]]></system-out></testsuite>`,
    { files: [file] },
  );
  expect(tests).toMatchObject([
    {
      name: 'shop.CalcTest › adds()',
      file,
      line: 6,
      message: expect.stringMatching(/<-1>\n.*CalcTest.java:6\)$/),
    },
    { status: 'SKIPPED' },
  ]);
});

it('reads every TAP stream among other output', async () => {
  const stream = (name) => `> npm test\nTAP version 13\nok 1 - ${name}\n1..1\n`;
  expect((await read(stream('a') + stream('b'))).tests.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(isTestReport('ok 1 file was copied\n')).toBe(false);
});

it.each([
  ['1..3\nok 1 - a\nBail out! No database\n', 'bailed out (No database)'],
  ['TAP version 13\n1..3\nok 1 - a\n', '1 of the 3 tests'],
  ['TAP version 13\nok 1 - a\n', 'without a plan'],
  ['running 3 tests\ntest a ... ok\n', 'before its last test'],
])('keeps the tests of a report that ends early, with a fault: %j', async (text, fault) => {
  expect(await read(text)).toMatchObject({ tests: [{ name: 'a' }], fault: expect.stringContaining(fault) });
});

it("takes GoogleTest's notrun for skipped", async () => {
  const { tests } = await read(
    '<testsuite><testcase name="a" status="notrun"/><testcase name="b" status="run"/></testsuite>',
  );
  expect(tests.map(({ status }) => status)).toEqual(['SKIPPED', 'PASSED']);
});

it('reads go test, with cases, a panic and a package that does not build', async () => {
  const text = `=== RUN   TestSum\n=== RUN   TestSum/small\n    sum_test.go:9: got 4, want 3\n=== RUN   TestSum/zero
--- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/small (0.00s)\n    --- PASS: TestSum/zero (0.00s)
=== RUN   TestSlow\npanic: test timed out\nFAIL\tshop\t0.01s\nFAIL\tshop/tax [build failed]\n`;
  const asJson = text
    .split(/(?<=\n)/)
    .map((Output) => JSON.stringify({ Time: '', Action: 'output', Package: 'shop', Output }));
  for (const output of [text, asJson.join('\n')]) {
    expect(rows(await read(output, { files: ['sum_test.go'] }))).toEqual([
      ['FAILED', 'shop › TestSum/small', 'sum_test.go', false],
      ['FAILED', 'shop › TestSlow', null, false],
      ['FAILED', 'shop/tax', null, true],
      ['PASSED', 'shop › TestSum/zero', null, false],
    ]);
  }
});

it("reads Cargo's results past what the tests print", async () => {
  const text = `running 3 tests\ntest a ... printed\nFAILED\ntest b ... ignored, slow\ntest c - should panic ... printed\nok\n
test result: FAILED. 1 passed\n\nrunning 1 test\ntest src/lib.rs - double (line 1) ... ok\n\ntest result: ok.\n`;
  expect((await read(text)).tests.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'a FAILED',
    'b SKIPPED',
    'c PASSED',
    'src/lib.rs - double PASSED',
  ]);
});

it("takes no linter's cross for a failed test", async () => {
  const text =
    '✖ 3 problems (0 errors, 3 warnings)\n✖ printed (1ms)\n✔ adds (1ms)\nℹ tests 1\nℹ suites 0\nℹ fail 0\n';
  expect(rows(await read(text))).toEqual([['PASSED', 'adds', null, false]]);
});

it.each([
  ['<testsuite><testcase name="a"/><testcase na', 'cut off'],
  ['{ "tests": [] }', 'neither JUnit XML nor TAP'],
])('names the fault of %s', async (text, fault) => {
  expect(await read(text)).toEqual({ tests: [], fault: expect.stringContaining(fault) });
});

it('expands no entity that a file declares', async () => {
  const { tests } = await read(
    '<!DOCTYPE a [<!ENTITY big "xxxx">]><testsuite><testcase name="&big;"/></testsuite>',
  );
  expect(tests.map(({ name }) => name)).toEqual(['&big;']);
});

it('redacts a secret that XML escaped, and bounds what it keeps', async () => {
  const failure = `<testcase name="this&amp;that"><failure>this&amp;that ${'x'.repeat(9000)}</failure></testcase>`;
  const { tests, fault } = await read(
    `<testsuite>${'<testcase name="t"/>'.repeat(20_001)}${failure}</testsuite>`,
    {},
    ['this&that'],
  );
  expect([tests.length, tests[0].name, tests[0].message.length]).toEqual([20_000, '[REDACTED]', 2000]);
  expect(tests[0].message).toMatch(/^\[REDACTED\] x/);
  expect(fault).toBe('2 more tests were not kept.');
});
