import { showInvisible } from './invisible';

it.each([
  ['is\u200bAdmin', 'is<U+200B>Admin'],
  ['a\u00a0= 1', 'a<U+00A0>= 1'],
  ['const \u3164 = 1', 'const <U+3164> = 1'],
  ['x\u{e0041}\0', 'x<U+E0041><U+0000>'],
  ['a\u200db', 'a<U+200D>b'],
])('spells out what hides in %j', (text, shown) => {
  expect(showInvisible(text)).toBe(shown);
});

it('leaves white space, other scripts and emoji as they are', () => {
  const text = '\tgrüß 世界 👩🏽‍💻 ❤️‍🔥\n';
  expect(showInvisible(text)).toBe(text);
});
