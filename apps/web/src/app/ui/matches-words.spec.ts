import { matchesWords } from './matches-words';

it('wants every word, in any case, and takes none for a pattern', () => {
  expect(matchesWords('src/App/a.ts', ' app .TS')).toBe(true);
  expect(matchesWords('src/App/a.ts', 'app .*')).toBe(false);
});
