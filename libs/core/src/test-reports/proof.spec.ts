import { execFileSync } from 'node:child_process';
import { parseProjectConfig, renderProjectConfig, requiresProof } from '../config';
import { proofCommand, testCheckOf, withFiles } from './proof-plan';
import { judgeProof } from './proof-verdict';
import { report, result } from './testing/reports';

const failed = (name, more = {}) => result(name, 'FAILED', { file: 'new.test.js', ...more });
const old = failed('old', { file: 'old.test.js' });
const redBase = (...tests) => ({ status: 'FAILED', report: tests.length > 0 ? report(...tests) : null });

it.each(
  [
    ['PASSES_WITHOUT_CHANGE', { status: 'PASSED' }, null],
    ['PROVED', { report: report(failed('a')) }],
    ['PROVED', { report: report(failed('a'), failed('b', { failedToLoad: true })) }],
    ['FAILS_TO_LOAD', { report: report(failed('a', { failedToLoad: true })) }],
    ['PROVED', { report: report(old, failed('a')) }, redBase(old)],
    ['PASSES_WITHOUT_CHANGE', { report: report(old, result('a')) }, redBase(old)],
    ['INCONCLUSIVE', { report: report(failed('a')) }, redBase(failed('a'))],
    ['INCONCLUSIVE', { output: 'AssertionError' }, redBase()],
    ['INCONCLUSIVE', { output: 'AssertionError' }, { status: 'TIMED_OUT', report: null }],
    ['PROVED', { output: 'total is wrong' }],
    ['PROVED', { output: "Cannot find module 'a'\nAssertionError [ERR_ASSERTION]" }],
    ['FAILS_TO_LOAD', { output: "Error: Cannot find module './tax'" }],
    ['FAILS_TO_LOAD', { output: 'FAIL\tshop [build failed]' }],
    ['FAILS_TO_LOAD', { output: 'error[E0425]: cannot find function `tax`' }],
    ['INCONCLUSIVE', { output: 'No tests found', ranOnlyFiles: true }],
    ['INCONCLUSIVE', { output: 'Coverage is too low', report: report(result('a')) }],
    ['INCONCLUSIVE', { exitCode: 127 }],
    ['INCONCLUSIVE', { status: 'TIMED_OUT' }],
  ].map(([status, red, base = { status: 'PASSED', report: null }]) => ({ status, red, base })),
)('is $status after $red', ({ status, red, base }) => {
  const defaults = { status: 'FAILED', exitCode: 1, output: '', report: null, ranOnlyFiles: false };
  expect(judgeProof({ red: { ...defaults, ...red }, base, testFiles: ['new.test.js'] }).status).toBe(status);
});

it.each([
  ['{ lint: eslint ., unit: npx vitest run }', 'unit'],
  ['{ test: make, all: { run: make all, report: out.xml } }', 'all'],
  ["{ a: { run: a, report: a.xml }, b: { run: b, runFiles: 'b {files}' } }", 'b'],
  ['{ built: test -f out, latest: ./contest }', undefined],
])('finds the test check of %s', (checks, name) => {
  expect(testCheckOf(parseProjectConfig(`checks: ${checks}`).checks)?.name).toBe(name);
});

it('runs the whole check when a fixture changed', () => {
  const check = { command: 'jest', runFiles: 'jest {files}' };
  expect(proofCommand(check, ['a.test.js'])).toEqual({ command: 'jest {files}', files: ['a.test.js'] });
  expect(proofCommand(check, ['a.test.js', 'test/prices.json'])).toEqual({ command: 'jest', files: null });
});

it.each(['{files}', '"{files}"'])('passes names as arguments for %s', (placeholder) => {
  const [program, ...args] = withFiles(`printf '%s\\n' ${placeholder}`, [
    'a b.js',
    '$(echo x);*.js',
    '-x.js',
  ]);
  expect(execFileSync(program, args, { encoding: 'utf8' })).toBe('a b.js\n$(echo x);*.js\n./-x.js\n');
});

it('reads and renders the keys', () => {
  const config = parseProjectConfig(`
checks: { test: { run: jest, report: junit.xml, runFiles: 'jest {files}' } }
profiles: { fixes: { types: [fix], checks: [test], proof: required } }`);
  expect(parseProjectConfig(renderProjectConfig(config))).toEqual(config);
  expect(
    ['fix', 'docs'].map((changeType) => requiresProof(config, { changedPaths: ['a'], changeType })),
  ).toEqual([true, false]);
  expect(() => parseProjectConfig('checks: { test: { run: a, runFiles: jest } }')).toThrow('{files}');
  expect(() => parseProjectConfig('checks: { test: { run: a, report: ../a.xml } }')).toThrow(
    'inside the project',
  );
});
