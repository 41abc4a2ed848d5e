import { compareReports } from './compare-reports';
import { describeFailures } from './describe-failures';
import { report, result } from './testing/reports';

const changes = (now, base) =>
  compareReports(now, base).map(({ name, change, failsOnBase }) => [name, change, failsOnBase]);

it('tells what changed since the base, failures first', () => {
  const base = report(
    result('moved', 'PASSED', { file: 'a' }),
    result('gone'),
    result('muted'),
    result('old', 'FAILED'),
    result('broken'),
  );
  const now = report(
    result('moved', 'PASSED', { file: 'b' }),
    result('new'),
    result('muted', 'SKIPPED'),
    result('old', 'FAILED'),
    result('broken', 'FAILED'),
  );
  expect(changes(now, base)).toEqual([
    ['broken', null, false],
    ['old', null, true],
    ['muted', 'NEWLY_SKIPPED', false],
    ['gone', 'REMOVED', false],
    ['new', 'ADDED', false],
    ['moved', null, false],
  ]);
});

it('does not confuse tests of one name in two files', () => {
  const base = report(result('works', 'FAILED', { file: 'a' }), result('works', 'PASSED', { file: 'b' }));
  const now = report(result('works', 'FAILED', { file: 'b' }), result('works', 'FAILED', { file: 'a' }));
  expect(compareReports(now, base).map(({ file, failsOnBase }) => [file, failsOnBase])).toEqual([
    ['b', false],
    ['a', true],
  ]);
});

it('claims no change that a missing or partial report cannot show', () => {
  expect(changes(report(result('a')), null)).toEqual([['a', null, false]]);
  expect(changes({ tests: [], fault: 'Cut off.' }, report(result('a')))).toEqual([]);
  const unloaded = report(result('a.js', 'FAILED', { failedToLoad: true }));
  expect(changes(unloaded, report(result('a')))).toEqual([['a.js', null, false]]);
});

it('gives a prompt the failing tests, and the log only where they say too little', () => {
  const prompt = (...tests) => describeFailures(compareReports(report(...tests), null), 'the log');
  const failed = result('adds', 'FAILED', { file: 'a.js', line: 3, message: '1 !== 2' });
  expect(prompt(result('fine'), failed)).toBe('1 test failed.\n\nFAILED adds (a.js:3)\n1 !== 2');
  expect(prompt({ ...failed, failedToLoad: true })).toContain('the log');
  expect(prompt(result('fine'))).toBe('the log');
});
