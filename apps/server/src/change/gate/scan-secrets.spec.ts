import { Redactor } from '@countersign/core';
import { scanSecrets } from './scan-secrets';

it('finds a secret of two lines once, wherever the slices of a large file are cut', async () => {
  const [first, second] = ['the first half', 'the second half'].map((text) => text.padEnd(99, '.'));
  const lines = Array.from({ length: 12_000 }, (_, index) => ({ line: index + 1, text: '-'.repeat(99) }));
  const starts = [1, 4997, 4999, 5001, 9999, 11_999];
  for (const line of starts) [lines[line - 1].text, lines[line].text] = [first, second];

  const findings = await scanSecrets(new Map([['a.csv', lines]]), new Redactor([`${first}\n${second}`]));
  const found = findings.map(({ line }) => line);
  expect(found).toEqual(expect.arrayContaining(starts));
  expect(found).toEqual([...new Set(found)]);
});
