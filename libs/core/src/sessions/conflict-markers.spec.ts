import { canTakeSide, hasLeftoverMarkers, takeSide } from './conflict-markers';

const region = (session: string, target: string): string =>
  `<<<<<<< session\n${session}=======\n${target}>>>>>>> target\n`;
const MERGED = `Title\n=======\n${region('ours\n', 'theirs\n')}end\n`;

it.each([
  ['a divider', 'Title\n=======\nours\n=======\ntheirs\n'],
  ['a divider with CRLF', 'Title\r\n=======\r\nours\r\n=======\r\n'],
  ['a marker without its label', 'Title\n=======\nours\n>>>>>>>\n'],
  ['a marker with its label', 'ours\n>>>>>>> target\n'],
])('finds %s that was left behind', (_, text) => {
  expect(hasLeftoverMarkers(text, MERGED)).toBe(true);
});

it('lets the underline of a heading stay', () => {
  expect(hasLeftoverMarkers('Title\n=======\nboth\n\nOther\n=====\n', MERGED)).toBe(false);
});

it('takes one side of every region, and keeps the rest', () => {
  const text = `a\n${region('$& one\n', '')}b\n${region('two\n', 'deux\n')}`;
  expect(takeSide(text, 'SESSION')).toBe('a\n$& one\nb\ntwo\n');
  expect(takeSide(text.replaceAll('\n', '\r\n'), 'TARGET')).toBe('a\r\nb\r\ndeux\r\n');
});

it('does not guess which of two dividers is the real one', () => {
  expect(canTakeSide(MERGED)).toBe(true);
  expect(canTakeSide(region('Heading\n=======\n', 'Caption\n=======\n'))).toBe(false);
});
