import { formatDuration, listOf, nearest, parseDuration, plainText, plural, storableJson, truncate } from '.';

it.each([
  ['1%\r50%\r\u001b[32mok\u001b[0m\n', 'ok\n'],
  ['a\r\nb\r\n', 'a\nb\n'],
  ['50%\r', '50%'],
  ['wait\u001b[2K\u001b[1Gdone\u001b[?25h', 'done'],
  ['\u001b]8;;http://x\u001b\\link\u001b]8;;\u0007\u001b(B\tend\u0007', 'link\tend'],
])('shows %j as %j', (output, expected) => {
  expect(plainText(output)).toBe(expected);
});

it('replaces what PostgreSQL refuses, in keys and values', () => {
  expect(storableJson({ 'a\0': ['\uD800', '😀', 1] })).toEqual({ 'a\uFFFD': ['\uFFFD', '😀', 1] });
});

it('suggests only a word that is close', () => {
  expect(nearest('Tset', ['lint', 'test'])).toBe('test');
  expect(nearest('deploy', ['lint', 'test'])).toBeUndefined();
});

it('words counts and lists', () => {
  expect([plural(1, 'file'), plural(2, 'file'), plural(0, 'entry', 'entries')]).toEqual([
    '1 file',
    '2 files',
    '0 entries',
  ]);
  expect([listOf([]), listOf(['a']), listOf([...'abc']), listOf([...'abcde'], 2)]).toEqual([
    '',
    'a',
    'a, b and c',
    'a, b and 3 more',
  ]);
});

it('truncates without splitting a character', () => {
  expect([truncate('abc', 3), truncate('abcd', 3), truncate('a😀b', 3)]).toEqual(['abc', 'ab…', 'a…']);
});

it.each([
  ['90s', 90_000],
  ['1h 30m', 5_400_000],
  ['1.5 Minutes', 90_000],
  ['10', undefined],
  ['1h 30', undefined],
  ['-1s', undefined],
  ['', undefined],
])('reads the duration %j as %j', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

it('formats a duration in its two largest units', () => {
  expect([0, 250, 1500, 60_000, 5_401_000].map((ms) => formatDuration(ms))).toEqual([
    '0ms',
    '250ms',
    '1.5s',
    '1m',
    '1h 30m',
  ]);
});
