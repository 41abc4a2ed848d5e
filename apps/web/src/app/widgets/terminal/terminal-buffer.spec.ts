import fc from 'fast-check';
import { MAX_COLUMNS, type Span, TerminalBuffer } from './terminal-buffer';

function render(...chunks: string[]): (readonly Span[])[] {
  const buffer = new TerminalBuffer();
  for (const chunk of chunks) buffer.append(chunk);
  return Array.from({ length: buffer.lineCount }, (_, index) => buffer.line(index));
}

const texts = (output: string): string[] =>
  render(output).map((line) => line.map((span) => span.text).join(''));

describe('TerminalBuffer', () => {
  it('shows only the green result of a progress line', () => {
    expect(render('1%\r50%\r\x1b[32mok\x1b[0m\n')).toEqual([
      [{ text: 'ok', style: { color: 'var(--ansi-green)' } }],
    ]);
  });

  it.each([
    ['CRLF', 'a\r\nb\r\n', ['a', 'b']],
    ['an unfinished line', 'a\n\nb', ['a', '', 'b']],
    ['backspace', 'wait |\b/\b-', ['wait -']],
    ['an erased line', 'building\x1b[2K\x1b[1Gdone', ['done']],
    ['a hidden cursor, a title and a link', '\x1b[?25l\x1b]0;title\x07\x1b]8;;x\x1b\\a\x1b(B', ['a']],
    ['NUL and tab', 'a\0b\tc', ['ab\tc']],
  ])('handles %s', (_, output, expected) => {
    expect(texts(output)).toEqual(expected);
  });

  it('carries a style across lines until it is reset', () => {
    const styles = render('\x1b[1;38;5;196ma\nb\n\x1b[mc').map((line) => line[0]?.style);
    const boldRed = { color: 'rgb(255, 0, 0)', 'font-weight': '700' };
    expect(styles).toEqual([boldRed, boldRed, {}]);
  });

  it('wraps an endless line', () => {
    expect(texts('x'.repeat(MAX_COLUMNS * 2 + 1)).map((line) => line.length)).toEqual([
      MAX_COLUMNS,
      MAX_COLUMNS,
      1,
    ]);
  });

  it('gives the same lines wherever the output is cut', () => {
    const piece = fc.constantFrom(
      'ab',
      '\n',
      '\r',
      '\b',
      '\x1b[31m',
      '\x1b[0m',
      '\x1b[K',
      '\x1b]0;t\x1b\\',
      '\x1b(B',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        const output = pieces.join('');
        expect(render(...output.split(''))).toEqual(render(output));
      }),
      { seed: 1 },
    );
  });
});
