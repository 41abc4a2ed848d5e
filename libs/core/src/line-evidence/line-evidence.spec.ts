import { structuredPatch } from 'diff';
import { applyEdits } from '../syntax';
import { syntax } from '../syntax/testing/reader';
import { report, result } from '../test-reports/testing/reports';
import { breaksSyntax, changedUnits, lineEvidenceOf, mayBeStarved, MutationPlan } from '.';

function unitsOf(path, before, after) {
  const hunks = structuredPatch('', '', before, after, '', '', { context: 0 }).hunks.map((hunk) => ({
    ...hunk,
    newStart: hunk.newStart - (hunk.newLines === 0 ? 1 : 0),
  }));
  return changedUnits(syntax, { path, before, after, hunks });
}

const SUM = 'function sum(a, b) {\n  log(a);\n  return a - b;\n}\n';
const passes = [{ status: 'PASSED', report: report(result('adds')) }];
const fails = (more = {}) => [{ status: 'FAILED', report: report(result('adds', 'FAILED', more)) }];

it('takes back an edit and a deletion, and otherwise breaks their function', async () => {
  for (const [after, line] of [
    [SUM.replace('-', '+'), 3],
    [SUM.replace('  log(a);\n', ''), 1],
  ] as const) {
    const [unit, ...others] = await unitsOf('a.js', SUM, after);
    expect([unit.lines, others]).toEqual([[line], []]);
    expect(unit.mutations.map((edits) => applyEdits(after, edits))).toEqual([
      SUM,
      expect.stringContaining('return undefined'),
    ]);
  }
});

it('finds nothing to try in comments, imports, types and layout', async () => {
  expect(
    await unitsOf('a.ts', SUM, `import a from 'a';\ntype A = 1;\n// Why.\n${SUM.replace('a - b;', 'a-b')}`),
  ).toEqual([]);
  expect(
    await unitsOf('a.py', 'def a():\n    b()\n', 'import os\ndef a():\n    """Why."""\n    b()\n'),
  ).toEqual([]);
});

it.each([
  ['a.js', 'const tax = (a) => {\n  if (a) {\n    b();\n  }\n  return 1;\n};\n'],
  ['a.ts', 'export function tax(a: A): B {\n  if (a) {\n    b();\n  }\n  return 1;\n}\n'],
  ['a.py', 'def tax(a):\n    if a:\n        b(\n        )\n    c()\n    return 1\n'],
  ['a.go', 'func tax(a bool) (int, error) {\n\tif a {\n\t\tb()\n\t}\n\treturn 1, nil\n}\n'],
  ['a.rs', 'fn tax(a: bool) -> u8 {\n  if a {\n    b();\n  }\n  1\n}\n'],
  ['A.java', 'int tax(boolean a) {\n  if (a) {\n    b();\n  }\n  return 1;\n}\n'],
])('tries a new function of %s apart from its branch', async (path, text) => {
  const units = await unitsOf(path, '', text);
  expect(units.map(({ lines, functionName, parent }) => [lines, functionName, parent])).toEqual([
    [[1, 5, 6], 'tax', null],
    [[2, 3, 4], 'tax', units[0]],
  ]);
  for (const { mutations } of units) expect(await breaksSyntax(syntax, path, text, mutations[0])).toBe(false);
});

it.each([
  ['a.js', 'function f(a) {\n  b();\nSTEP  return 1;\n}\n', '  audit(a);\n'],
  ['a.py', 'def f(a):\n    b()\nSTEP    return 1\n', '    self.seen += 1\n'],
  ['a.go', 'func f(a int) int {\n\tb()\nSTEP\treturn 1\n}\n', '\tdefer audit(a)\n'],
])('tries a new statement of %s apart from the edit beside it', async (path, text, step) => {
  const after = text.replace('STEP', step).replace('return 1', 'return 2');
  const units = await unitsOf(path, text.replace('STEP', ''), after);
  expect(units.map(({ lines, mutations }) => [lines, applyEdits(after, mutations[0])])).toEqual([
    [[4], text.replace('STEP', step)],
    [[3], after.replace(step, '')],
  ]);
});

it('keeps statements with the lines that they need or serve', async () => {
  const file = (body) => `def f(a):\n    b()\n${body}`;
  const before = file('    return 1\n');
  expect(await unitsOf('a.py', before, file('    c = d()\n    return c\n'))).toHaveLength(1);
  const after = `${SUM}const c = d();\nlog(c);\n`;
  const [rest] = await unitsOf('a.js', SUM, after);
  expect(applyEdits(after, rest.mutations[0])).toBe(SUM);
});

it('finds a new function whose closing brace the diff takes for an old one', async () => {
  const after = `${SUM.replace('-', '+')}function tax() {\n  return 1;\n}\n`;
  const lines = ['-  return a - b;', '+  return a + b;', '+}', '+function tax() {', '+  return 1;'];
  const units = await changedUnits(syntax, {
    path: 'a.js',
    before: SUM,
    after,
    hunks: [{ oldStart: 3, newStart: 3, lines }],
  });
  expect(units.map((unit) => unit.lines)).toEqual([[3], [5, 6, 7]]);
});

it("finds nothing to try in a Rust file's own tests", async () => {
  const file = (value) => `#[cfg(test)]\nmod tests {\n  fn t() { assert_eq!(a(), ${value}); }\n}\n`;
  expect(await unitsOf('a.rs', file(1), file(2))).toEqual([]);
});

it('doubts a run in which only time ran out', () => {
  const starved = (message) => mayBeStarved({ outcome: 'exited', ...fails({ message })[0] });
  expect([starved('Timeout of 2000ms exceeded'), starved('4 == 3')]).toEqual([true, false]);
});

it('takes back hunks of a language that it cannot parse', async () => {
  const [unit] = await unitsOf('a.sh', 'echo 1\n', 'echo 2\n');
  expect(applyEdits('echo 2\n', unit.mutations[0])).toBe('echo 1\n');
});

it('knows a piece again after an edit elsewhere, and not after one to its function', async () => {
  const identity = async (after) => (await unitsOf('a.js', SUM, after.replace('-', '+'))).at(-1).identity;
  expect(await identity(`other();\n${SUM}`)).toBe(await identity(SUM));
  expect(await identity(SUM.replace('(a, b)', '(b, a)'))).not.toBe(await identity(SUM));
});

describe('the plan', () => {
  const functions = (...names) => names.map((name) => `function ${name}(a) {\n  if (a) b();\n}\n`).join('');
  const names = (mutant) => mutant.map(({ unit }) => unit.functionName);

  it('learns nothing from a mutant that does not load, and tries the next', async () => {
    const plan = new MutationPlan(await unitsOf('a.js', SUM, SUM.replace('-', '+')), '');
    expect(plan.record(plan.next(5), fails({ failedToLoad: true }))).toEqual([]);
    expect(lineEvidenceOf(plan.record(plan.next(4), [{ status: 'FAILED', report: null }]))).toMatchObject([
      { status: 'NOT_TRIED', startLine: 3 },
    ]);
    expect(plan.next(3)).toBeNull();
  });

  it('settles all that the tests never speak of in one run, when runs are short', async () => {
    const plan = new MutationPlan(
      await unitsOf('a.js', '', functions('tested', 'one', 'two', 'three')),
      'tested(1)',
    );
    const group = plan.next(5);
    expect(names(group)).toEqual(['one', 'two', 'three']);
    expect(plan.record(group, passes).map(([, { status }]) => status)).toEqual(Array(6).fill('UNNOTICED'));
    expect(plan.record(plan.next(4), fails())).toMatchObject([
      [{ functionName: 'tested' }, { status: 'NOTICED', tests: ['adds'] }],
    ]);
    expect(plan.abandon('No time.')).toMatchObject([[{ lines: [2] }, { status: 'NOT_TRIED' }]]);
  });

  it('credits no piece with the failure of a group', async () => {
    const plan = new MutationPlan(await unitsOf('a.js', '', functions('one', 'two', 'three')), '');
    expect(plan.record(plan.next(5), fails())).toEqual([]);
    expect(names(plan.next(4))).toEqual(['one']);
  });
});
