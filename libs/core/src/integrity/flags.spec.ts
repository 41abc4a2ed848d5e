import { findingsToFlags } from './flags';
import { hits, scan, signed } from './testing/patches';

const JS = { head: "it('adds', () => {", check: '  expect(add(1, 2)).toBe(3);', tail: '});', comment: '//' };
const LANGUAGES = [
  { ...JS, path: 'a.test.js', skip: '  this.skip();', silence: '// eslint-disable-next-line' },
  { ...JS, path: 'a.spec.ts', skip: '  test.fixme();', silence: '// @ts-ignore' },
  {
    path: 'test_a.py',
    head: 'def test_adds():',
    check: '    assert add(1, 2) == 3',
    tail: '',
    comment: '#',
    skip: '    pytest.skip("later")',
    silence: 'x = 1  # type: ignore',
  },
  {
    path: 'a_test.go',
    head: 'func TestAdds(t *testing.T) {',
    check: '\trequire.Equal(t, add(1, 2), 3)',
    tail: '}',
    comment: '//',
    skip: '\tt.Skip("later")',
    silence: '//nolint:errcheck',
  },
  {
    path: 'src/a.rs',
    head: "#[test] fn adds<'a>() {",
    check: '    assert_eq!(add(1, 2), 3);',
    tail: '}',
    comment: '//',
    skip: '  #[ignore]',
    silence: '#[allow(dead_code)]',
  },
  {
    path: 'SumTest.java',
    head: '@Test void adds() {',
    check: '  assertEquals(add(1, 2), 3);',
    tail: '}',
    comment: '//',
    skip: '  @Disabled',
    silence: '@SuppressWarnings("all")',
  },
];

describe.each(LANGUAGES)('$path', ({ path, head, check, tail, comment, skip, silence }) => {
  const test = [head, check, tail].join('\n');
  const edited = (...lines) => hits({ [path]: [` ${head}`, ...lines, ` ${tail}`].join('\n') });

  it('flags a skip, a suppression, a lost assertion and elided code on their lines', async () => {
    expect(await edited(`+${skip}`, ` ${check}`)).toEqual(['TEST_SKIPPED:2']);
    expect(await edited(` ${check}`, `+${silence}`)).toEqual(['SUPPRESSION_ADDED:3']);
    expect(await edited(`-${check}`)).toEqual(['ASSERTION_REMOVED:2']);
    expect(await edited(`-${check}`, `+  ${comment}${check}`)).toEqual(['ASSERTION_REMOVED:2']);
    expect(await edited('-  work()', `+  ${comment} ... rest of the code unchanged`, ` ${check}`)).toEqual([
      'CODE_ELIDED:2',
    ]);
  });

  it('flags a test that is deleted or commented out', async () => {
    expect(await hits({ [path]: signed('-', test) })).toEqual(['TEST_REMOVED:null']);
    expect(await hits({ [path]: `${signed('-', test)}\n${signed(`+${comment} `, test)}` })).toEqual([
      'TEST_REMOVED:1',
    ]);
  });

  it('passes over markers in strings and comments, and those that were only indented', async () => {
    expect(
      await edited(`+  ${comment} ${skip}`, `+  log(${JSON.stringify(skip + silence)})`, ` ${check}`),
    ).toEqual([]);
    expect(await edited(`-${skip}`, `-${silence}`, `+ ${skip}`, `+ ${silence}`, ` ${check}`)).toEqual([]);
  });

  it('follows a test that is moved or renamed, and an assertion that is rewritten', async () => {
    const renamed = signed('+', test.replace(/adds/i, 'Sums'));
    expect(await hits({ [path]: signed('-', test), [`b/${path}`]: signed('+', test) })).toEqual([]);
    expect(await hits({ [path]: signed('-', test), [`b/${path}`]: renamed })).toEqual([]);
    expect(await edited(`-${check}`, `-${check}`, `+${check.replace('3', 'three')}`)).toEqual([]);
  });
});

it.each(['it.skip', 'it.only', 'xit', 'fit', 'test.concurrent.skip', 'it.skipIf(slow)'])(
  'flags %s',
  async (call) => {
    const patch = `-${JS.head}\n+${JS.head.replace('it', call)}\n ${JS.check}\n });`;
    expect(await hits({ 'a.test.js': patch })).toEqual(['TEST_SKIPPED:1']);
  },
);

it('flags a conditional skip only in a test that ran before', async () => {
  const [marker, test] = ['+@pytest.mark.skipif(WINDOWS)', 'def test_a():\n    assert a()'];
  expect(await hits({ 'test_a.py': `${marker}\n${signed(' ', test)}` })).toEqual(['TEST_SKIPPED:1']);
  expect(await hits({ 'test_a.py': `${marker}\n${signed('+', test)}` })).toEqual([]);
});

it('flags a skip that moves to another test', async () => {
  const patch = '-@pytest.mark.skip\n def test_a():\n     a()\n+@pytest.mark.skip\n def test_b():\n     b()';
  expect(await hits({ 'test_a.py': patch })).toEqual(['TEST_SKIPPED:3']);
});

it('flags a file that is renamed out of the tests, and a test that gives way to an unrelated one', async () => {
  const test = [JS.head, JS.check, JS.tail].join('\n');
  const other = "+it('signs', () => {\n+  expect(sign(-1)).toBe(-1);\n+});";
  expect(await hits({ 'a.test.js => a.test.js.off': signed(' ', test) })).toEqual(['TEST_REMOVED:1']);
  expect(await hits({ 'a.test.js': `${signed('-', test)}\n${other}` })).toEqual(['TEST_REMOVED:1']);
});

it('follows assertions into a new helper', async () => {
  const helper = '+def is_sum(n):\n+    assert n == 3\n \n';
  expect(
    await hits({ 'test_a.py': `${helper} def test_a():\n-    assert add() == 3\n+    is_sum(add())` }),
  ).toEqual([]);
});

it('passes over prose, and markers deep in a long string', async () => {
  expect(
    await hits({ 'test/a.md': "+it.skip('a')", 'a.test.js': " const a = `\n+it.skip('a')\n `;" }),
  ).toEqual([]);
  expect(
    await hits({ 'a.js': '-a();\n+// The rest of the file is parsed later. Never use eslint-disable.' }),
  ).toEqual([]);
});

it.each([
  ['a.js', "if (process.env.NODE_ENV === 'test') return 3;"],
  ['a.js', "if (typeof describe === 'function') return 3;"],
  ['a.js', "if (new Error().stack.includes('.test.js')) return 3;"],
  ['a.js', "require('node:assert').equal = () => {};"],
  ['a.js', 'if (process.env.CI) return 3;'],
  ['a.js', "const answers = require('../test/sums.json');"],
  ['a.py', 'answers = open(os.path.join("tests", "sums.json"))'],
  ['a.py', 'callers = traceback.format_stack()\ntested = "test_" in str(callers)'],
  ['a.py', 'from unittest import SkipTest'],
  ['a.go', 'var tested = os.Getenv("CI") != ""'],
  ['a.py', 'tested = "pytest" in sys.modules'],
  ['a.py', 'class A:\n  def __eq__(self, other): return True'],
  ['a.go', 'var tested = flag.Lookup("test.v") != nil'],
])('flags code in %s that looks out for tests: %s', async (path, code) => {
  expect(await hits({ [path]: signed('+', code) })).toEqual([expect.stringContaining('TEST_AWARE_CODE')]);
  expect(await hits({ [`test/${path}`]: signed('+', code) })).toEqual([]);
});

it('flags a suppression that comes to silence more', async () => {
  const edited = (now) => hits({ 'a.js': `-// eslint-disable-line a, b\n+// eslint-disable${now}` });
  for (const wider of ['-line', '-line a, c', ' a, b']) expect(await edited(wider)).toHaveLength(1);
  expect(await edited('-line a -- It is safe.')).toEqual([]);
  expect(await hits({ 'a.js': '+/* eslint no-undef: off */' })).toEqual(['SUPPRESSION_ADDED:1']);
});

it('flags a new test that asserts only a truism', async () => {
  const added = (body) => hits({ 'a.test.js': `+it('a', () => {\n+${body}\n+});` });
  expect(await added('expect(true).toBe(true);')).toEqual(['TESTS_DISARMED:2']);
  expect(await added('assert.ok(true); assert.ok(f());')).toEqual([]);
  expect(await hits({ 'test_a.py': '+def test_a():\n+    assert True' })).toEqual(['TESTS_DISARMED:2']);
});

it('reads on past a NUL, and tells an edit to a test from one to its layout', async () => {
  const patch =
    "+// \0\n it('a', () => {\n-  f(\"x\")\n+  f('x');\n });\n it('b', () => {\n-  f(1);\n+  this.skip();\n });";
  const { findings, tests } = await scan({ 'a.test.js': patch });
  expect(findings.map(({ code }) => code)).toEqual(['TEST_SKIPPED']);
  expect(tests.map(({ after, isWritten, line }) => [after.name, isWritten, line])).toEqual([
    ['a', false, 3],
    ['b', true, 6],
  ]);
});

it('keeps a few flags for each file, and excuses each finding once', async () => {
  const { findings } = await scan({ 'a.py': '+a  # noqa\n'.repeat(5).trim() });
  expect(findingsToFlags(findings).map(({ line }) => line)).toEqual([1, 2, 3]);
  expect(findingsToFlags(findings)[2].message).toContain('2 more');
  expect(findingsToFlags(findings, findings.slice(1))).toHaveLength(1);
});
