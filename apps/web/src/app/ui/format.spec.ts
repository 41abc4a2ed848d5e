import { formatAge, formatBytes, formatDuration } from './format';

describe('formatAge', () => {
  it.each([
    [-5, 'just now'],
    [59, 'just now'],
    [60, '1 min ago'],
    [7200, '2 h ago'],
    [86_400, '1 day ago'],
  ])('says of %d seconds: %s', (seconds, expected) => {
    expect(formatAge(new Date(0), seconds * 1000)).toBe(expected);
  });
});

describe('formatBytes', () => {
  it.each([
    [0, '0 B'],
    [999, '999 B'],
    [1000, '1 kB'],
    [12_340_000, '12.3 MB'],
  ])('says of %d bytes: %s', (bytes, expected) => {
    expect(formatBytes(bytes)).toBe(expected);
  });
});

it('says a duration without its empty parts', () => {
  expect([0, 7_200_000, 5_400_000].map(formatDuration)).toEqual(['0 s', '2 h', '1 h 30 min']);
});
