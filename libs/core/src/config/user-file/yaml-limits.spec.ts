import { z } from 'zod';
import { parseUserFile, parseUserValue } from './parse-user-file';

const read = (text) => parseUserFile('big.yml', text, z.unknown());
const lines = (length, line) => Array.from({ length }, (_, index) => line(index)).join('\n');
const LIMIT = expect.objectContaining({ code: 'LIMIT', message: expect.stringContaining('big.yml') });

it('reads one anchor that is used by 120 items, merged or whole', () => {
  const items = lines(120, (index) => `- { <<: *usual, key: ${index}, again: *usual }`);
  expect(read(`- &usual { checks: [test] }\n${items}`).at(-1)).toEqual({
    checks: ['test'],
    key: 119,
    again: { checks: ['test'] },
  });
});

it('finds the repeat among 10,000 keys', () => {
  expect(() => read(`${lines(10_000, (index) => `k${index}: 1`)}\nk7: 2`)).toThrow(
    'line 10001: The key k7 appears twice',
  );
});

it.each([
  ['20,000 keys', lines(20_000, (index) => `k${index}: 1`)],
  ['deep brackets', '['.repeat(100_000)],
  ['deep dashes', `${'- '.repeat(10_000)}a`],
  ['deep indents', lines(500, (index) => `${' '.repeat(index)}a:`)],
  ['aliases that double', `a0: &a0 [x]\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`],
  [
    'merges that double',
    `a0: &a0 {x: 1}\n${lines(40, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`)}`,
  ],
  ['an alias inside its anchor', 'a: &a [*a]'],
])('refuses %s as over a limit', (_, text) => {
  expect(() => read(text)).toThrow(LIMIT);
});

it('refuses a deep value that is already parsed', () => {
  const deep = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`);
  expect(() => parseUserValue('big.yml', deep, z.unknown())).toThrow(LIMIT);
});
