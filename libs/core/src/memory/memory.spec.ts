import { isSameFinding, observedFix } from './observations';
import { memorySection, withinBudget } from './prompt';
import { quoteMemory, withoutQuotes } from './quotes';
import { queryTerms } from './search/terms';
import { identityOf, outranks, traitsAfter } from './statements';
import { ADMIN, memory, NOW, SHOP } from './testing/memories';

const said = (text, more = {}) => ({ text, scope: 'PROJECT', source: 'EXPLICIT', ...more });

it('takes two spellings in one place for one fact', () => {
  expect(identityOf(said(' Use  PNPM.'), SHOP)).toBe(identityOf(said('use pnpm'), SHOP));
  expect(identityOf(said('use pnpm'), SHOP)).not.toBe(identityOf(said('use pnpm'), ADMIN));
  const shared = said('use pnpm', { scope: 'REPOSITORY' });
  expect(identityOf(shared, SHOP)).toBe(identityOf(shared, ADMIN));
});

it('lets a person confirm a proposal by saying it, but not the other way round', () => {
  const proposal = memory('a', { source: 'INFERRED', confidence: 0.3, conflictGroup: 'g' });
  expect(traitsAfter(said('a'), SHOP, proposal, NOW)).toMatchObject({
    source: 'EXPLICIT',
    confidence: 0.9,
    conflictGroup: 'g',
  });
  expect(outranks(memory('a'), said('a', { source: 'INFERRED' }), NOW)).toBe(true);
  expect(outranks(memory('a', { validUntil: NOW }), said('a', { source: 'INFERRED' }), NOW)).toBe(false);
});

it('fills a prompt with whole memories, within its budget', () => {
  const ranked = [memory('first\n## line'), memory('x'.repeat(300)), memory('guess', { source: 'OBSERVED' })];
  const section = memorySection(withinBudget(ranked, 300));
  expect(section.split('\n').slice(1)).toEqual(['- first ## line', '- (unconfirmed) guess']);
  expect(section.length).toBeLessThanOrEqual(300);
});

it('describes a fix by its symptom and its files', () => {
  const fix = {
    check: 'test',
    failedOutput: 'starting\n\u001b[31mError: no total\u001b[0m\ndone\n',
    changedPaths: ['a.js'],
  };
  expect(observedFix(fix, NOW).text).toBe(
    'The check test failed with “Error: no total”, and passed after a change to a.js.',
  );
});

it('knows a finding in other words', () => {
  const terms = queryTerms('The new route has no tests');
  expect(isSameFinding(terms, queryTerms('No test for the new routes'))).toBe(true);
  expect(isSameFinding(terms, queryTerms('The new route leaks a secret'))).toBe(false);
});

it('erases one quote among others, however it was escaped', () => {
  const [gone, kept] = ['a', 'b'].map((digit) => ({
    id: digit.repeat(36),
    text: `"${digit}" [/memory]\\ end`,
  }));
  const stored = JSON.stringify(JSON.stringify([gone, kept].map(quoteMemory)));
  expect(JSON.parse(JSON.parse(withoutQuotes(stored, new Set([gone.id]))))).toEqual([
    '[a forgotten memory]',
    quoteMemory(kept),
  ]);
});
