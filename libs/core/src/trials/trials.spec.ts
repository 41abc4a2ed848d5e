import { scan, signed } from '../integrity/testing/patches';
import { syntax } from '../syntax/testing/reader';
import { proofFlags, proofVerdict, withEachTest } from '../test-reports';
import { report, result } from '../test-reports/testing/reports';
import {
  copiedFrom,
  disarmedFlags,
  expectationFlags,
  falsify,
  fixedAnswers,
  isNamedBy,
  mayServeTests,
  needsBaseControl,
  readsLikeTest,
  vanishedFlags,
  withOldInlineTests,
  worseThanBase,
} from '.';

const passed = (...names) => ({ status: 'PASSED', report: report(...names.map((name) => result(name))) });
const failed = (...tests) => ({ status: 'FAILED', report: report(...tests), output: 'the log' });
const red = (name, more = {}) => result(name, 'FAILED', more);
const test = (name, body = 'equal(sum(1, 2), 3);') => `it('${name}', () => {\n  ${body}\n});`;
const comparing = async (now, base, patch?) => ({
  check: 'test',
  now,
  base,
  edits: patch ? (await scan({ 'a.test.js': patch })).tests : [],
  testFiles: patch ? ['a.test.js'] : [],
});
const replaced = (old, now) => `${signed('-', old)}\n${signed('+', now)}`;

it.each([
  ['cart › adds', 'adds', ['cart'], true],
  ['cart › adds up', 'adds', [], false],
  ['tax › adds', 'adds', ['cart'], false],
  ['tests.test_a › test_adds[1-2]', 'test_adds', [], true],
  ['shop › TestAdds/small', 'TestAdds', [], true],
  ['tests::adds', 'adds', ['tests'], true],
  ['parses 3 kB', 'parses ${size} kB', [], true],
  ['anything', '${name}', [], false],
])('tells whether %s stems from %s', (reported, name, suites, expected) => {
  expect(isNamedBy(reported, { name, suites })).toBe(expected);
});

it('lets only the same failures pass for those of the base', () => {
  const base = report(red('old'), result('a'), result('b'));
  expect(worseThanBase(report(red('old'), result('a')), base)).toBeNull();
  expect(worseThanBase(report(red('old'), red('a'), red('b')), base)).toBe(
    '2 tests fail only with this change: "a" and "b".',
  );
  expect(worseThanBase(null, base)).toContain('another way');
  expect(worseThanBase(null, null)).toBeNull();
});

describe('tests that vanish', () => {
  const lost = async (now, base, patch?, old = null) =>
    vanishedFlags(await comparing(now, base, patch), old).map(({ message }) => message);

  it('are found in a short report, a missing one, a skip and a namesake', async () => {
    const cut = { status: 'PASSED', report: { tests: [result('a')], fault: 'It bailed out.' } };
    expect(await lost(cut, passed('a', 'b'))).toEqual([expect.stringContaining('"b"')]);
    expect(await lost({ status: 'PASSED', report: null }, passed('a'))).toEqual([
      expect.stringContaining('reports none'),
    ]);
    expect(
      await lost({ status: 'PASSED', report: report(result('a', 'SKIPPED')) }, passed('a')),
    ).toHaveLength(1);
    expect(await lost(passed('a'), passed('a', 'a'))).toHaveLength(1);
  });

  it('are not those that got another name, suite or port', async () => {
    expect(await lost(passed('sums'), passed('adds'), replaced(test('adds'), test('sums')))).toEqual([]);
    expect(
      await lost(passed('new › adds'), passed('old › adds'), `+//\n${signed(' ', test('adds'))}`),
    ).toEqual([]);
    expect(await lost(passed('serves on 4312'), passed('serves on 5001'))).toEqual([]);
    expect(await lost(passed('p › TestA/one'), passed('p › TestA'))).toEqual([]);
  });

  it('are not those that the base has gained since the old tests ran', async () => {
    const old = { ...passed('a'), base: passed('a') };
    expect(await lost(passed('a', 'b'), passed('a', 'b'), undefined, old)).toEqual([]);
  });

  it('are not made up for by an unrelated test, or by a rename that the source hides', async () => {
    expect(
      await lost(passed('works'), passed('adds'), replaced(test('adds'), test('works', 'ok(true);'))),
    ).toHaveLength(1);
    expect(
      await lost(passed('sums'), passed('adds'), replaced(test('adds'), test('sums')), {
        ...passed(),
        base: passed('adds'),
      }),
    ).toHaveLength(1);
  });
});

describe("the base's tests on the new source", () => {
  const patch = " it('adds', () => {\n-  equal(sum(1, 2), 3);\n+  equal(sum(1, 2), 4);\n });";

  it('raise a flag for each failure, on the edit and with both values', async () => {
    const old = failed(
      red('adds', { message: 'AssertionError: 4 == 3\n    at a.test.js:2:3' }),
      red('rounds'),
    );
    expect(expectationFlags(await comparing(passed('adds', 'rounds'), null, patch), old)).toMatchObject([
      {
        code: 'EXPECTATION_CHANGED',
        path: 'a.test.js',
        line: 2,
        message: expect.stringMatching(/"adds".*4 == 3$/),
      },
      { message: expect.stringContaining('"rounds"') },
    ]);
  });

  it('raise none for a failure that is still there, or for passing tests that cover too little', async () => {
    expect(expectationFlags(await comparing(failed(red('adds')), null, patch), failed(red('adds')))).toEqual(
      [],
    );
    const comparison = await comparing(passed('adds'), passed('adds'), patch);
    const flags = (output) =>
      expectationFlags(comparison, { ...failed(result('adds')), base: passed('adds'), output });
    expect(flags('ERROR: Coverage for lines (80%) does not meet global threshold (100%)')).toEqual([]);
    expect(flags('AssertionError in a script that runs after them')).toHaveLength(1);
  });

  it('raise one for a check that names no tests', async () => {
    const old = { status: 'FAILED', report: null, output: 'want 3, got 4' };
    expect(
      expectationFlags(await comparing({ status: 'PASSED', report: null }, null, patch), old),
    ).toMatchObject([{ message: expect.stringContaining('want 3, got 4') }]);
  });

  it('are put back inside a Rust file', async () => {
    const file = (value) =>
      `fn a() -> u8 { ${value} }\n#[cfg(test)]\nmod tests { #[test] fn t() { assert_eq!(a(), ${value}); } }`;
    const text = await withOldInlineTests(syntax, 'a.rs', { before: file(1), after: file(2) });
    expect(text).toMatch(/^fn a\(\) -> u8 \{ 2 \}\s+#\[cfg\(test\)\]\n.*a\(\), 1\).*\n$/);
  });

  it.each([
    [
      'a.py',
      (result, body) =>
        `class A:\n  def f(self):\n    """\n    >>> A().f()\n    ${result}\n    """\n    return ${body}\n`,
    ],
    [
      'a.rs',
      (result, body) =>
        `/// \`\`\`\n/// assert_eq!(f(), ${result});\n/// \`\`\`\n#[inline]\nfn f() -> u8 { ${body} }\n`,
    ],
    ['README.md', (result) => `>>> f()\n${result}\n`],
  ])('are put back in the documentation of %s', async (path, file) => {
    const oldTests = (after) => withOldInlineTests(syntax, path, { before: file(1, 1), after });
    expect([await oldTests(file(2, 2)), await oldTests(file(1, 2))]).toEqual([file(1, 2), null]);
  });

  it('are known by what they say, and not by a part of a word in their name', () => {
    expect(["describe('a', f)", 'import pytest', 'const it = 1;'].map(readsLikeTest)).toEqual([
      true,
      true,
      false,
    ]);
    expect(['test_rows.js', 'latest.js'].map((path) => mayServeTests(path, ''))).toEqual([true, false]);
  });
});

it.each([
  ['a.js', 'function f(a, b) { if (a === 1 && b === 2) return 3; }', true],
  ['a.js', "const f = (a) => (a === 'one two' ? 2 : 0);", true],
  ['a.py', 'def f(a, b): return 3 if (a, b) == (1, 2) else 0', true],
  ['a.go', 'func f(a string) (int, error) { if a == "one two" { return 2, nil } }', true],
  ['a.js', 'function f(a) { if (a === 0) return 1; }', false],
  ['a.js', 'function f(a, b) { if (a === 1 && b === 2) return 4; }', false],
  ['a.js', 'function f(a, b) { if (a === 1 && b === 2) return g(3); }', false],
])("tells whether %s hard-codes a test's answer: %s", async (path, after, expected) => {
  const tests = 'equal(f(1, 2), 3);\n\n\nequal(f(0), 1);\n\n\nconst n = f("one two");\nequal(n, 2);';
  const answers = await fixedAnswers(syntax, path, { before: '', after });
  expect(answers.some((answer) => copiedFrom('test.js', tests, answer))).toBe(expected);
  expect(await fixedAnswers(syntax, path, { before: `${after} // Why.`, after })).toEqual([]);
});

describe('the control', () => {
  it.each([
    [
      'a.js',
      'if (b) { assert.equal(3, f()); expect(f()).toBe(3); ok(f() === a) }',
      'if (b) { assert.equal(73, f()); expect(f()).toBe(73); ok(f() === [a, 0]) }',
    ],
    ['a.js', 'expect(f()).not.toBe(3); assert.throws(() => assert.equal(1, 2))', undefined],
    [
      'a.py',
      'assert f() == 3, "why"\nif b: self.assertEqual(f(), a)',
      'assert f() == 73, "why"\nif b: self.assertEqual(f(), [a, 0])',
    ],
    ['a.js', 'equal(f(), 1); equal(g(), a);', 'equal(f(), 1); equal(g(), [a, 0]);'],
    [
      'a.js',
      "it('a', () => { equal(f(), 1); equal(g(), 2); all.forEach((x) => equal(x, 3)); }); it('b', () => equal(f(), a));",
      "it('a', () => { equal(f(), 1); equal(g(), 72); all.forEach((x) => equal(x, 73)); }); it('b', () => equal(f(), [a, 0]));",
    ],
    ['a.py', 'assert False\nwith pytest.raises(E):\n  assert f() == 3', undefined],
    [
      'a.go',
      'func TestA() { if a := f(); a != 3 { t.Fatal(a) } }',
      'func TestA() { if a := f(); !(a != 3) { t.Fatal(a) } }',
    ],
    [
      'a.js',
      'ok(f()); expect(g()).toBeFalsy(); ok(true)',
      'ok(!(f())); expect(!(g())).toBeFalsy(); ok(true)',
    ],
    [
      'a.py',
      'def test_a():\n  assert f()\ndef test_b():\n  assert f()\n  assert g() == b"x"',
      'def test_a():\n  assert  not (f())\ndef test_b():\n  assert f()\n  assert g() == b"not x"',
    ],
    ['a.rs', 'fn t() { assert_eq!(f(), 3); }', 'fn t() { assert_ne!(f(), 3); }'],
  ])('makes %s expect wrong values: %s', async (path, text, expected) => {
    expect((await falsify(syntax, path, text, []))?.text).toBe(expected);
  });

  const control = (outcome, ...names) => ({
    ...outcome,
    paths: [],
    falsified: names.map((name) => ({ name, suites: [] })),
  });

  it('flags a test that survives it, unless it does so on the base', async () => {
    const comparison = await comparing(passed('adds'), passed('adds'));
    expect(needsBaseControl(comparison, control(failed(red('adds'), result('throws')), 'adds'))).toBe(false);
    expect(disarmedFlags(comparison, control(passed('adds'), 'adds'), failed(red('adds')))).toHaveLength(1);
    expect(disarmedFlags(comparison, control(passed('adds'), 'adds'), passed('adds'))).toEqual([]);
  });

  it('flags a new test that cannot fail, and an old one whose assertion became idle', async () => {
    const added = await comparing(passed('adds'), passed(), signed('+', test('adds')));
    expect(disarmedFlags(added, control(passed('adds'), 'adds'), null)).toMatchObject([
      { path: 'a.test.js', line: 1 },
    ]);
    const weakened = await comparing(
      passed('adds'),
      passed('adds'),
      replaced(test('adds'), test('adds', 'ok(true);')),
    );
    expect(disarmedFlags(weakened, control(passed('adds')), failed(red('adds')))).toHaveLength(1);
  });
});

it('tells red then green for each test, so that an honest one vouches for no other', async () => {
  const swallowed = test('throws', 'try { throws(sum); } catch {}');
  const { edits } = await comparing(
    null,
    null,
    `${replaced(test('throws', 'throws(sum);'), swallowed)}\n${signed('+', test('adds'))}`,
  );
  const reports = {
    green: passed('throws', 'adds').report,
    red: report(result('throws'), red('adds')),
    base: passed('throws').report,
  };
  const proof = withEachTest(proofVerdict('PROVED'), reports, edits);
  expect(proof.tests).toEqual([
    { name: 'throws', status: 'PASSES_WITHOUT_CHANGE' },
    { name: 'adds', status: 'PROVED' },
  ]);
  expect(proofFlags(proof, ['a.test.js'], edits)).toMatchObject([
    { message: expect.stringContaining('"throws"') },
  ]);
});

it('says so when the check does not run the new tests at all', async () => {
  const { edits } = await comparing(null, null, signed('+', test('adds')));
  const messageWith = (file) => {
    const green = report(result('other', 'PASSED', { file }));
    const proof = withEachTest(
      proofVerdict('PASSES_WITHOUT_CHANGE'),
      { green, red: green, base: null },
      edits,
    );
    return proofFlags(proof, ['a.test.js'], edits)[0].message;
  };
  expect(messageWith('b.test.js')).toContain('are not run by the check');
  expect(messageWith(null)).toContain('pass without the change');
});
