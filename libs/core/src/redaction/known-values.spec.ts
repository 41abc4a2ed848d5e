import fc from 'fast-check';
import { KnownValues } from './known-values';

it('finds what a search for each value at each position finds', () => {
  const word = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom('a', 'a', 'é'), minLength, maxLength, size: 'max' });
  const property = fc.property(fc.uniqueArray(word(4, 7)), word(0, 30), (values, text) => {
    const known = new KnownValues(values);
    const starts = Array.from(text, (_, start) => start);
    const spans = starts.flatMap((start) =>
      values
        .toSorted()
        .filter((value) => text.startsWith(value, start))
        .map(({ length }) => ({ start, end: start + length })),
    );
    const isOpen = (rest: string): boolean => values.some((one) => one !== rest && one.startsWith(rest));
    expect(known.spansIn(text)).toEqual(spans);
    expect(known.openFrom(text)).toBe(starts.find((start) => isOpen(text.slice(start))) ?? text.length);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
