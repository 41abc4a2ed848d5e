import { BOM, toBytes, toByteText } from './byte-text';
import { appendText, replaceText } from './text-edits';

function replaced(file: string, search: string, replace: string, replaceAll = false): string {
  return toByteText(replaceText(toBytes(file), { search, replace, replaceAll }));
}

describe('replaceText', () => {
  it.each([
    ['CRLF endings', 'a\r\nb\r\n', 'a\nb', 'x\ny', 'x\r\ny\r\n'],
    ['CRLF around a new line', 'a\r\nb', 'b', 'x\ny', 'a\r\nx\r\ny'],
    ['a CRLF that the search starts with', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
    ['mixed endings elsewhere', 'a\nb\r\nc\n', 'b', 'x', 'a\nx\r\nc\n'],
    ['LF when the search has CRLF', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['one BOM', `${BOM}a\n`, '\uFEFFa', '\uFEFFb', `${BOM}b\n`],
    ['a BOM that the search omits', `${BOM}a\n`, 'a', 'b', `${BOM}b\n`],
    ['bytes that are not UTF-8', 'caf\xE9\nx=1\n', 'x=1', 'x=2', 'caf\xE9\nx=2\n'],
    ['dollar signs', 'a', 'a', "$$ $& $'", "$$ $& $'"],
    ['a missing final newline', 'a\nb', 'a', 'x', 'x\nb'],
  ])('keeps %s', (_, file, search, replace, expected) => {
    expect(replaced(file, search, replace)).toBe(expected);
  });

  it('converts endings when the search spells them out', () => {
    expect(replaced('a\r\nb\r\n', '\r\n', '\n', true)).toBe('a\nb\n');
  });

  it('refuses several matches, overlapping or with different endings, unless asked for all', () => {
    expect(() => replaced('a\nb\na\r\nb\n', 'a\nb', 'x')).toThrow('line 1 and line 3');
    expect(() => replaced('aaa', 'aa', 'x')).toThrow('matches 2 times');
    expect(replaced('aaaaa', 'aa', 'x', true)).toBe('xxa');
  });

  it('points to the line nearest the one that differs', () => {
    expect(() => replaced('if (a) {\n\treturn 1;\n}\n', 'if (a) {\n  return 1;', '')).toThrow(
      'line 2: "\\treturn 1;"',
    );
  });
});

it("appends with the file's line ending, and adds nothing else", () => {
  expect(toByteText(appendText(toBytes('a\r\nb'), 'c\n'))).toBe('a\r\nbc\r\n');
});
