import { regionsOf, settle, withLineEndsOf } from './regions';

const region = (session: string, target: string): string =>
  `<<<<<<< session\n${session}=======\n${target}>>>>>>> target\n`;

it('finds each region with its line, and settles one without touching the other', () => {
  const text = `a\n${region('one\n', '')}b\n${region('two\n', 'deux\n')}`;
  const regions = regionsOf(text);
  expect(regions).toMatchObject([
    { line: 2, before: 'a\n', session: 'one\n', target: '', after: 'b\n' },
    { line: 7, before: 'b\n', session: 'two\n', target: 'deux\n', after: '' },
  ]);
  expect(settle(text, regions[0], 'uno\n')).toBe(`a\nuno\nb\n${region('two\n', 'deux\n')}`);
});

it('offers no sides where a heading is underlined like the divider', () => {
  expect(regionsOf(region('Title\n=======\n', 'Name\n=======\n'))).toEqual([]);
});

it('gives an edit of a CRLF file its line ends back', () => {
  expect(withLineEndsOf('a\r\nb\r\n', 'a\nc\n')).toBe('a\r\nc\r\n');
  expect(withLineEndsOf('a\nb\n', 'a\nc\n')).toBe('a\nc\n');
});
