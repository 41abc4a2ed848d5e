import { defaultCommitMessage } from './commit-message';
import { decisionInForce, decisionToCarry } from './decisions';

const on = (tree, commitMessage = 'Fix') => ({ baseCommit: 'base', tree, commitMessage });
const made =
  (decision) =>
  (tree, carriedFromId = null) => ({ ...on(tree), decision, carriedFromId });
const approved = made('APPROVED');
const refused = made('CHANGES_REQUESTED');

it.each([
  ['APPROVED', [refused('a'), approved('a')], on('a')],
  ['APPROVED', [approved('a'), approved('b')], on('a')],
  ['APPROVED', [refused('b'), approved('a'), refused('c', 'first')], on('a')],
  ['CHANGES_REQUESTED', [refused('a'), approved('b')], on('a')],
  [undefined, [approved('a'), refused('b')], on('a')],
  [undefined, [approved('a'), refused('b'), approved('b')], on('a')],
  [undefined, [approved('a')], on('a', 'Another message')],
])('finds %s in force after %j', (decision, reviews, content) => {
  expect(decisionInForce(reviews, content)?.decision).toBe(decision);
});

it('carries only a decision that is in force, and none that was overruled on the merged content', () => {
  expect(decisionToCarry([approved('a')], on('a'), on('m'))).toEqual(approved('a'));
  expect(decisionToCarry([approved('a'), refused('b')], on('a'), on('m'))).toBeNull();
  expect(decisionToCarry([refused('a'), approved('m')], on('a'), on('m'))).toBeNull();
});

it.each([100, 400])('keeps all of a first line of %d characters, and nothing of the next', (length) => {
  const line = 'word '.repeat(length / 5).trim();
  const message = defaultCommitMessage(`${line}\nPrivate`, null);
  expect(message).toContain(line);
  expect(message).not.toContain('Private');
  expect(message.split('\n')[0].length).toBeLessThanOrEqual(120);
});
