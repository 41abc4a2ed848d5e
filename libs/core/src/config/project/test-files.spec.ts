import { isTestFile } from './test-files';

it.each([
  'test/sum.js',
  'src/__tests__/sum.tsx',
  'src/sum.spec.ts',
  'sum.test.mjs',
  'pkg/test_sum.py',
  'sum_test.go',
  'src/parser/tests.rs',
  'src/test/java/Helper.java',
  'SumTest.java',
])('takes %s for a test by convention', (path) => {
  expect(isTestFile({ tests: null }, path)).toBe(true);
});

it.each(['src/latest.js', 'contest/a.py', 'attest.go', 'src/contests.rs', 'Testament.java', 'docs/test.md'])(
  'does not take %s for a test',
  (path) => {
    expect(isTestFile({ tests: null }, path)).toBe(false);
  },
);

it('lets the globs replace the conventions', () => {
  const config = { tests: ['checks/**'] };
  expect([isTestFile(config, 'checks/a.sh'), isTestFile(config, 'a.test.js')]).toEqual([true, false]);
});
