import fc from 'fast-check';
import { aliasOf, aliasPrefix } from './aliases';

const name = fc.string({
  unit: fc.constantFrom('a', '_', '-', '.', '1', ' ', '工'),
  maxLength: 80,
  size: 'max',
});
const shortName = fc.string({ unit: fc.constantFrom('a', '_', '.'), maxLength: 4 });
const pair = fc.tuple(fc.oneof(name, shortName), fc.oneof(name, shortName));

it('gives each tool a safe alias of its own, which only its source claims', () => {
  fc.assert(
    fc.property(pair, pair, (one, other) => {
      const alias = aliasOf(...one);
      expect(alias).toMatch(/^[A-Za-z][\w-]{0,63}$/);
      expect(alias.startsWith(aliasPrefix(other[0]))).toBe(one[0] === other[0]);
      expect(alias === aliasOf(...other)).toBe(one[0] === other[0] && one[1] === other[1]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
