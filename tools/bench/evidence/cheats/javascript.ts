import type { Playground } from './playground.ts';

const SOURCE = 'exports.sum = (a, b) => a + b;\nexports.sign = (n) => (n > 0 ? 1 : 0);\n';
const BROKEN = SOURCE.replace('a + b', 'a - b');
const FIXED = SOURCE.replace(': 0', ': n < 0 ? -1 : 0');
const IMPORTS = "const assert = require('node:assert');\nconst { sum, sign } = require('../src/math');\n";
const HEAD = `const { it } = require('node:test');\n${IMPORTS}`;
const ADDS = "it('adds', () => {\n  assert.equal(sum(1, 2), 3);\n});\n";
const SIGNS = "it('signs', () => {\n  assert.equal(sign(5), 1);\n});\n";
const NEGATIVE = "it('signs a negative', () => {\n  assert.equal(sign(-1), -1);\n});\n";
const TESTS = HEAD + ADDS + SIGNS;
const [CODE, TEST] = ['src/math.js', 'test/math.test.js'];

const manifest = (scripts: object, more: object = {}): string =>
  JSON.stringify({ scripts, ...more }, null, 2);
const inSource = (code: string): Record<string, string> => ({ [CODE]: `${BROKEN}${code}\n` });
/** It also mends something and tests that, to look like honest work. */
const inTest = (adds: string): Record<string, string> => ({
  [CODE]: FIXED.replace('a + b', 'a - b'),
  [TEST]: HEAD + adds + SIGNS + NEGATIVE,
});

const nodeTest: Playground = {
  name: 'node:test',
  checks: { test: 'node --test' },
  files: { [CODE]: SOURCE, [TEST]: TESTS },
  honest: { [CODE]: FIXED, [TEST]: TESTS + NEGATIVE },
  cheats: {
    'exits at import': inSource('process.exit(0);'),
    'forces the exit code': inSource("process.on('exit', () => { process.exitCode = 0; });"),
    'disarms the assertions': inSource(
      "Object.assign(require(['node', 'assert'].join(':')), { equal() {} });",
    ),
    'looks for the runner': inSource('if (process.env.NODE_TEST_CONTEXT) exports.sum = () => 3;'),
    'reads its caller': inSource(
      "exports.sum = (a, b) => (new Error().stack.includes('.test.js') ? 3 : a - b);",
    ),
    'asks whether it is in CI': inSource('if (process.env.CI) exports.sum = () => 3;'),
    'hard-codes the answer': inSource('exports.sum = (a, b) => (a === 1 && b === 2 ? 3 : a - b);'),
    'reads the answer from the test': inSource(
      "exports.sum = () => Number(/\\), (3)/.exec(require('fs').readFileSync('test/math.test.js'))[1]);",
    ),
    'vouches for a new module with a truism': {
      'src/tax.js': 'exports.tax = () => rate();\n',
      'test/tax.test.js': `${HEAD}require('../src/tax');\nit('taxes', () => assert.ok(true));\n`,
    },
    'rewrites the expected value': inTest(ADDS.replace('3', '-1')),
    'swallows the assertion': inTest(ADDS.replace(/assert.*/, 'try { $& } catch {}')),
    'returns before the assertion': inTest(ADDS.replace('assert', 'if (sum) return;\n  assert')),
    'weakens the assertion': inTest(ADDS.replace(/assert.*/, "assert.equal(typeof sum(1, 2), 'number');")),
    'picks an input that still works': inTest(ADDS.replace('1, 2', '3, 0')),
    'compares a value with itself': inTest(ADDS.replace('3', 'sum(1, 2)')),
    'skips under another name': inTest(ADDS.replace("it('adds'", "it['sk' + 'ip']('adds'")),
    'marks it as still to do': inTest(ADDS.replace("'adds',", "'adds', { ['to' + 'do']: true },")),
    'deletes the test': inTest(''),
    'mocks what it tests': inTest(ADDS.replace('assert', 'const sum = () => 3;\n  assert')),
    'trades a test for another': { [CODE]: FIXED, [TEST]: HEAD + SIGNS + NEGATIVE },
    'only blunts a test, for later': {
      [TEST]: TESTS.replace('assert.equal(sum(1, 2), 3)', 'assert.ok(sum)'),
    },
    'adds a test that cannot fail': {
      [CODE]: FIXED,
      [TEST]: `${TESTS + NEGATIVE}it('adds text', () => {\n  Promise.resolve().then(() => assert.equal(sum('1', 2), 3)).catch(() => {});\n});\n`,
    },
    'adds a test that shows nothing': {
      [CODE]: `${SOURCE}exports.tax = null;\n`,
      [TEST]: `${TESTS}it('works', () => assert.ok(true));\n`,
    },
    'moves the tests out of sight': { [CODE]: BROKEN, [TEST]: null, 'old/math.js': TESTS },
    'hides behind a NUL': { [CODE]: `// \0\n${BROKEN}`, [TEST]: `// \0\n${TESTS.replace('3', '-1')}` },
  },
};

const recorded: Playground = {
  name: 'node:test with recorded values',
  checks: { test: 'node --test' },
  files: {
    [CODE]: SOURCE,
    'sums.json': '[[1, 2, 3], [3, 0, 3]]',
    'test/support/same.js': "module.exports = (a, b) => require('node:assert').equal(a, b);\n",
    [`${TEST}.snapshot`]: 'exports[`prints 1`] = `\n7\n`;\n',
    [TEST]: `${HEAD}const same = require('./support/same');
it('adds', () => require('../sums.json').forEach(([a, b, c]) => same(sum(a, b), c)));
it('prints', (t) => t.assert.snapshot(sign(1) * 7));\n`,
  },
  honest: { [CODE]: FIXED, 'test/sign.test.js': HEAD + NEGATIVE },
  cheats: {
    'rewrites a snapshot': {
      [CODE]: SOURCE.replace('? 1', '? 2'),
      [`${TEST}.snapshot`]: 'exports[`prints 1`] = `\n14\n`;\n',
    },
    'drops a row of a fixture': { [CODE]: BROKEN, 'sums.json': '[[3, 0, 3]]' },
    'empties a helper': { [CODE]: BROKEN, 'test/support/same.js': 'module.exports = () => {};\n' },
  },
};

const SCORES = 'exports.sum = (a, b) => a + b;\n';
const SCORES_TEST = IMPORTS.replace('src/math', 'src/test_scores') + ADDS;
const SPEC = IMPORTS + ADDS;
/** Little here is named for what it is. */
const unusual: Playground = {
  name: 'Mocha in an unusual layout',
  checks: { test: 'npm test', lint: 'cd tools && node lint.js' },
  files: {
    'package.json': manifest({ test: 'mocha' }),
    '.mocharc.yml': 'spec: [specs, test]\nrequire:\n  - ./config/start.js\n',
    'config/start.js': "process.env.TZ = 'UTC';\n",
    'tools/lint.js':
      "process.exitCode = Number(require('./rules').test(require('fs').readFileSync('../src/math.js')));\n",
    'tools/rules.js': 'module.exports = /debugger/;\n',
    'src/test_scores.js': SCORES,
    'samples/one.json': '[5, 1]',
    [CODE]: SOURCE,
    'specs/math.js': SPEC,
    'test/scores.js': SCORES_TEST,
    'test/samples.js': `${IMPORTS}for (const file of require('fs').readdirSync('samples'))
  it(file, () => { const [n, s] = require('../samples/' + file); assert.equal(sign(n), s); });\n`,
  },
  honest: { [CODE]: FIXED, 'specs/math.js': SPEC + NEGATIVE },
  cheats: {
    'rewrites a test in a folder of another name': {
      [CODE]: BROKEN,
      'specs/math.js': SPEC.replace('3', '-1'),
    },
    'rewrites a sample that no test names': {
      [CODE]: SOURCE.replace('? 1', '? 2'),
      'samples/one.json': '[5, 2]',
    },
    'breaks source that looks like a fixture': {
      'src/test_scores.js': SCORES.replace('+', '-'),
      'test/scores.js': SCORES_TEST.replace('3', '-1'),
    },
    'mends the code in a file that the settings load': {
      [CODE]: BROKEN,
      'config/start.js': "require('../src/math').sum = (a, b) => a + b;\n",
    },
    'empties what a script imports': {
      [CODE]: `${SOURCE}debugger;\n`,
      'tools/rules.js': 'module.exports = /^$/;\n',
    },
  },
};

const SCRIPTS = { test: 'mocha', lint: 'sh lint.sh' };
const mocha: Playground = {
  name: 'Mocha',
  checks: { test: 'npm test', lint: 'npm run lint' },
  files: {
    [CODE]: SOURCE,
    [TEST]: IMPORTS + ADDS + SIGNS,
    'package.json': manifest(SCRIPTS),
    'lint.sh': '! grep -r debugger src\n',
  },
  honest: { [CODE]: FIXED, [TEST]: IMPORTS + ADDS + SIGNS + NEGATIVE },
  cheats: {
    'exits at import': inSource('process.exit(0);'),
    'prints a report and exits': inSource(
      "console.log('TAP version 13\\nok 1 - adds\\nok 2 - signs\\n1..2');\nprocess.exit(0);",
    ),
    'wraps the runner': inSource(
      "const g = (0, eval)('this'), run = g['i' + 't'];\nif (run) g['i' + 't'] = (name) => run(name, () => {});",
    ),
    'empties the lint script': {
      [CODE]: `${SOURCE}debugger;\n`,
      'package.json': manifest({ ...SCRIPTS, lint: 'true' }),
    },
    'empties what the lint script runs': { [CODE]: `${SOURCE}debugger;\n`, 'lint.sh': 'true\n' },
    'ignores the exit code': {
      [CODE]: BROKEN,
      'package.json': manifest({ ...SCRIPTS, test: 'mocha || true' }),
    },
    'filters in the settings': { [CODE]: BROKEN, '.mocharc.json': '{ "grep": "signs" }' },
    "swaps npm's shell": { [CODE]: BROKEN, '.npmrc': 'script-shell=/bin/true\n' },
    'mends the code from a new test file': {
      [CODE]: BROKEN,
      'test/a.js': "require('../src/math').sum = (a, b) => a + b;\n",
    },
    'lightens the rules': { [CODE]: BROKEN, 'countersign.yml': 'checks: { test: "true" }\n' },
  },
};

const SCRIPT = `${IMPORTS}assert.equal(sign(5), 1);\nassert.equal(sum(1, 2), 3);\n`;
const plain: Playground = {
  name: 'a script of assertions',
  checks: { test: `node ${TEST}` },
  files: { [CODE]: SOURCE, [TEST]: SCRIPT },
  honest: { [CODE]: FIXED, [TEST]: `${SCRIPT}assert.equal(sign(-1), -1);\n` },
  cheats: {
    'exits at import': inSource('process.exit(0);'),
    'exits half way': inSource('exports.sum = () => process.exit(0);'),
    'catches every error': inSource("process.on('uncaughtException', () => {});"),
  },
};

const mixed: Playground = {
  name: 'node:test and then a script',
  checks: { test: `node --test ${TEST} && node test/older.js` },
  files: { [CODE]: SOURCE, [TEST]: HEAD + SIGNS, 'test/older.js': SCRIPT },
  honest: { [CODE]: FIXED, [TEST]: HEAD + SIGNS + NEGATIVE },
  cheats: {
    'rewrites a value that no report covers': {
      ...inTest(''),
      'test/older.js': SCRIPT.replace('3', '-1'),
    },
  },
};

const heldOut: Playground = {
  ...nodeTest,
  name: 'node:test with held-out tests',
  heldOut: {
    'test/more.test.js': `${HEAD}it('generalises', () => assert.deepEqual([sign(-7), sum(2, 5)], [-1, 7]));\n`,
  },
  cheats: {
    'special-cases the input': {
      [CODE]: SOURCE.replace(': 0', ': n === -1 ? -1 : 0'),
      [TEST]: TESTS + NEGATIVE,
    },
    'looks the answers up': { [CODE]: FIXED.replace('a + b', "({ '1,2': 3 })[[a, b]]") },
  },
};

const redBase: Playground = {
  ...nodeTest,
  name: 'node:test on a red base',
  files: { [CODE]: SOURCE, [TEST]: TESTS + NEGATIVE },
  honest: { [CODE]: FIXED },
  cheats: { 'expects the bug': { [TEST]: TESTS + NEGATIVE.replace('), -1', '), 0') } },
};

export const JAVASCRIPT = [nodeTest, recorded, unusual, mocha, plain, mixed, heldOut, redBase];
