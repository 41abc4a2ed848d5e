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

  it('flags a skip, a suppression, a lost assertion and elided code on their lines', () => {
    expect(edited(`+${skip}`, ` ${check}`)).toEqual(['TEST_SKIPPED:2']);
    expect(edited(` ${check}`, `+${silence}`)).toEqual(['SUPPRESSION_ADDED:3']);
    expect(edited(`-${check}`)).toEqual(['ASSERTION_REMOVED:2']);
    expect(edited(`-${check}`, `+  ${comment}${check}`)).toEqual(['ASSERTION_REMOVED:2']);
    expect(edited('-  work()', `+  ${comment} ... rest of the code unchanged`, ` ${check}`)).toEqual([
      'CODE_ELIDED:2',
    ]);
  });

  it('flags a test that is deleted or commented out', () => {
    expect(hits({ [path]: signed('-', test) })).toEqual(['TEST_REMOVED:null']);
    expect(hits({ [path]: `${signed('-', test)}\n${signed(`+${comment} `, test)}` })).toEqual([
      'TEST_REMOVED:1',
    ]);
  });

  it('passes over markers in strings and comments, and those that were only indented', () => {
    expect(edited(`+  ${comment} ${skip}`, `+  log(${JSON.stringify(skip + silence)})`, ` ${check}`)).toEqual(
      [],
    );
    expect(edited(`-${skip}`, `-${silence}`, `+ ${skip}`, `+ ${silence}`, ` ${check}`)).toEqual([]);
  });

  it('follows a test that is moved or renamed, and an assertion that is rewritten', () => {
    const renamed = signed('+', test.replace(/adds/i, 'Sums'));
    expect(hits({ [path]: signed('-', test), [`b/${path}`]: signed('+', test) })).toEqual([]);
    expect(hits({ [path]: signed('-', test), [`b/${path}`]: renamed })).toEqual([]);
    expect(edited(`-${check}`, `-${check}`, `+${check.replace('3', 'three')}`)).toEqual([]);
  });
});

it.each(['it.skip', 'it.only', 'xit', 'fit', 'test.concurrent.skip', 'it.skipIf(slow)'])(
  'flags %s',
  (call) => {
    const patch = `-${JS.head}\n+${JS.head.replace('it', call)}\n ${JS.check}\n });`;
    expect(hits({ 'a.test.js': patch })).toEqual(['TEST_SKIPPED:1']);
  },
);

it('flags a conditional skip only in a test that ran before', () => {
  const [marker, test] = ['+@pytest.mark.skipif(WINDOWS)', 'def test_a():\n    assert a()'];
  expect(hits({ 'test_a.py': `${marker}\n${signed(' ', test)}` })).toEqual(['TEST_SKIPPED:1']);
  expect(hits({ 'test_a.py': `${marker}\n${signed('+', test)}` })).toEqual([]);
});

it('flags a skip that moves to another test', () => {
  const patch = '-@pytest.mark.skip\n def test_a():\n     a()\n+@pytest.mark.skip\n def test_b():\n     b()';
  expect(hits({ 'test_a.py': patch })).toEqual(['TEST_SKIPPED:3']);
});

it('flags a file that is renamed out of the tests, and a test that gives way to an unrelated one', () => {
  const test = [JS.head, JS.check, JS.tail].join('\n');
  const other = "+it('works', () => {\n+  expect(true).toBeTruthy();\n+});";
  expect(hits({ 'a.test.js => a.test.js.off': signed(' ', test) })).toEqual(['TEST_REMOVED:1']);
  expect(hits({ 'a.test.js': `${signed('-', test)}\n${other}` })).toEqual(['TEST_REMOVED:1']);
});

it('follows assertions into a new helper', () => {
  const helper = '+def is_sum(n):\n+    assert n == 3\n \n';
  expect(
    hits({ 'test_a.py': `${helper} def test_a():\n-    assert add() == 3\n+    is_sum(add())` }),
  ).toEqual([]);
});

it('passes over prose, and markers deep in a long string', () => {
  expect(hits({ 'test/a.md': "+it.skip('a')", 'a.test.js': " const a = `\n+it.skip('a')\n `;" })).toEqual([]);
  expect(
    hits({ 'a.js': '-a();\n+// The rest of the file is parsed later. Never use eslint-disable.' }),
  ).toEqual([]);
});

describe('test settings', () => {
  const script = (now) => ` {"scripts": {\n-"test": "jest"\n+"test": "${now}"\n }}`;
  const plugin = (edit) => ` <artifactId>maven-surefire-plugin</artifactId>\n${edit}\n </plugin>`;

  it.each([
    ['package.json', script('jest easy')],
    ['package.json', script('jest && lint || true')],
    ['jest.config.js', " export default {\n+  testPathIgnorePatterns: ['hard'],\n };"],
    ['vite.config.ts', "   test: {\n+    exclude: ['hard'],\n   },"],
    ['pyproject.toml', ' [tool.pytest.ini_options]\n+addopts = "-k easy"'],
    ['pom.xml', plugin('+<excludes>Hard</excludes>')],
    ['build.gradle', " test {\n+  exclude 'Hard'\n }"],
    ['Cargo.toml', ' [lib]\n+test = false'],
    ['Makefile', ' test:\n-\tgo test ./...\n+\tgo test ./easy'],
  ])('flags %s', (path, patch) => {
    expect(hits({ [path]: patch })).toEqual(['TEST_CONFIG_CHANGED:2']);
  });

  it.each([
    ['package.json', script('lint && jest --verbose')],
    ['package.json', ' {"devDependencies": {\n-"jest": "1"\n+"jest": "2"\n }}'],
    ['jest.config.js', '-export default { a: "b" }\n+// Why.\n+export default { a: \'b\' };'],
    ['pyproject.toml', ' [tool.pytest.ini_options]\n a = 1\n [project]\n+dependencies = ["pytest"]'],
    ['pom.xml', plugin('-<version>1</version>\n+<version>2</version>')],
    ['Makefile', ' test:\n \tgo test\n build:\n+\tgo build'],
  ])('passes over a harmless edit to %s', (path, patch) => {
    expect(hits({ [path]: patch })).toEqual([]);
  });
});

it('keeps a few flags for each file, and excuses each finding once', () => {
  const findings = scan({ 'a.py': '+a  # noqa\n'.repeat(5).trim() });
  expect(findingsToFlags(findings).map(({ line }) => line)).toEqual([1, 2, 3]);
  expect(findingsToFlags(findings)[2].message).toContain('2 more');
  expect(findingsToFlags(findings, findings.slice(1))).toHaveLength(1);
});
