import { describeAmounts } from './budget';

it.each([
  [0.09, '$0.09'],
  [2.5, '$2.50'],
  [0.004, '$0.004'],
])('says a cost of %d as %s', (costUsd, words) => {
  expect(describeAmounts({ tokens: null, costUsd, durationMs: null })).toBe(words);
});
