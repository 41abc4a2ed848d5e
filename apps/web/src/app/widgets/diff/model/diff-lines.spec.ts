import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { CONTEXT_LINES, type DiffItem, type Hunk, splitLines, toDiffItems } from './diff-lines';
import { toRows } from './diff-rows';

const hunk = (start: number, ...lines: string[]): Hunk => ({
  oldStart: start,
  newStart: start,
  heading: '',
  lines,
});
const outline = (items: DiffItem[]): unknown[] =>
  items.map((item) => (item.kind === 'gap' ? `gap of ${item.size}` : item.newNumber));

describe('toDiffItems', () => {
  const middle = [hunk(11, '-a', '+b', ' c', ' d', ' e')];
  const lines = Array.from({ length: 16 }, (_, index) => `line ${index + 1}`);

  it('offers the lines above a hunk, and those that may follow it', () => {
    expect(outline(toDiffItems(middle, false))).toEqual(['gap of 10', null, 11, 12, 13, 14, 'gap of null']);
  });

  it('offers nothing after a diff that was cut short', () => {
    expect(outline(toDiffItems(middle, true)).at(-1)).toBe(14);
  });

  it('reveals a gap from either end', () => {
    const revealed = new Map([[0, { top: 1, bottom: 2 }]]);
    const items = toDiffItems(middle, false, { lines, revealed });
    expect(outline(items)).toEqual([1, 'gap of 7', 9, 10, null, 11, 12, 13, 14, 'gap of 2']);
    expect(items[2]).toMatchObject({ text: 'line 9' });
  });

  it('marks the line that lacks a final newline, and still pairs it', () => {
    const [removed, added] = toDiffItems([hunk(1, '-a', '\\ No newline at end of file', '+a')], false);
    expect(removed).toMatchObject({ noNewline: true });
    expect(added).not.toHaveProperty('noNewline');
    expect(added).toHaveProperty('counterpart', removed);
  });

  it('sets an edited line beside its new version, past a line added above it', () => {
    const items = toDiffItems([hunk(1, '-let total = 1;', '+// Why', '+let total = 2;')], false);
    expect(toRows(items, 'split')).toMatchObject([
      { cells: [null, { text: '// Why' }] },
      { cells: [{ text: 'let total = 1;' }, { text: 'let total = 2;' }] },
    ]);
  });

  it('shows both whole files side by side once every gap is revealed', () => {
    const line = fc.tuple(fc.constantFrom(...'          +-'.split('')), fc.nat(99));
    fc.assert(
      fc.property(fc.array(line, { maxLength: 60, size: 'max' }), (edits) => {
        const without = (sign: string): string =>
          edits.flatMap(([mark, text]) => (mark === sign ? [] : `${text}\n`)).join('');
        const [before, after] = [without('+'), without('-')];
        fc.pre(before !== after);
        const { hunks } = structuredPatch('a', 'b', before, after, '', '', { context: CONTEXT_LINES });
        const revealed = new Map(Array.from({ length: 60 }, (_, index) => [index, { top: 99, bottom: 0 }]));
        const named = hunks.map((each) => ({ ...each, heading: '' }));
        const rows = toRows(toDiffItems(named, false, { lines: splitLines(after), revealed }), 'split');
        const side = (index: number, number: 'oldNumber' | 'newNumber'): unknown[] =>
          rows
            .flatMap((row) => (row.kind === 'lines' ? (row.cells[index] ?? []) : []))
            .map((cell) => [cell[number], cell.text]);
        const numbered = (content: string): unknown[] =>
          splitLines(content).map((text, index) => [index + 1, text]);
        expect(side(0, 'oldNumber')).toEqual(numbered(before));
        expect(side(1, 'newNumber')).toEqual(numbered(after));
      }),
      { seed: 1 },
    );
  });
});
