import type { SyntaxToken } from '../../../ui/syntax/languages';
import { toDiffItems } from './diff-lines';
import { type Segment, toSegments } from './segments';

function segments(before: string, after: string, tokens?: SyntaxToken[]): Segment[][] {
  return toDiffItems([{ oldStart: 1, newStart: 1, heading: '', lines: [`-${before}`, `+${after}`] }], false)
    .filter((item) => item.kind !== 'gap')
    .map((line) => toSegments(line, line.kind === 'added' ? tokens : undefined));
}

const changed = (before: string, after: string): string[][] =>
  segments(before, after).map((line) => line.filter((part) => part.changed).map((part) => part.text));

describe('toSegments', () => {
  it('highlights the words that differ', () => {
    expect(changed('const total = sum(a);', 'const total = mean(a, b);')).toEqual([['sum'], ['mean', ', b']]);
  });

  it('highlights a change of indentation', () => {
    expect(changed('  return 1;', '\treturn 1;')).toEqual([['  '], ['\t']]);
  });

  it('shows a changed line ending and a direction control', () => {
    expect(changed('return 1;\r', 'return 1;\u202e')).toEqual([['␍'], ['<U+202E>']]);
  });

  it('leaves a rewritten line alone', () => {
    expect(changed('import fs from "fs";', 'let x = 1')).toEqual([[], []]);
  });

  it('cuts syntax tokens where a change begins and ends', () => {
    const tokens = [
      { text: 'say ', colour: null },
      { text: '"a new day"', colour: 'blue' },
    ];
    expect(segments('say "a fine day"', 'say "a new day"', tokens)[1]).toEqual([
      { text: 'say ', colour: null, changed: false },
      { text: '"a ', colour: 'blue', changed: false },
      { text: 'new', colour: 'blue', changed: true },
      { text: ' day"', colour: 'blue', changed: false },
    ]);
  });
});
