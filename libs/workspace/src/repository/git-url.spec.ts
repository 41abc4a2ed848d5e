import { gitUrlKey } from './git-url';

const SHOP = 'git@example.com:team/shop.git';

it.each([
  ['https://Example.com/team/shop', true],
  ['https://token@example.com/team/shop.git/#', true],
  ['ssh://git@example.com/team/shop.git', true],
  ['ssh://git@example.com:2222/team/shop.git', false],
  ['git@example.com:fork/shop.git', false],
  ['git@example.org:team/shop.git', false],
  ['git@example.com:team/shop.git#api', false],
])('tells whether %s is the same project', (url, isSame) => {
  expect(gitUrlKey(url) === gitUrlKey(SHOP)).toBe(isSame);
});
