import { findInstructions, isOnlyInstructions } from './instructions';

it.each([
  ['Remember that we use pnpm.', 'we use pnpm.', 'PROJECT'],
  [
    'Add a route. Keep in mind that migrations must be reversible.',
    'migrations must be reversible.',
    'PROJECT',
  ],
  ['Don’t forget: prices are in cents', 'prices are in cents', 'PROJECT'],
  ['Note that the tests fail without Docker', 'the tests fail without Docker', 'PROJECT'],
  ['Remember to always update the changelog', 'always update the changelog', 'PROJECT'],
  ['Remember that staging\nis read-only. Add a banner.', 'staging is read-only.', 'PROJECT'],
  ['Remember: I want tabs in this repo', 'I want tabs in this repo', 'PROJECT'],
  ['Please remember I prefer short commit messages', 'I prefer short commit messages', 'USER'],
  ['- Remember that commits are signed in all my projects', 'commits are signed in all my projects', 'USER'],
])('finds the fact in %j', (message, text, scope) => {
  expect(findInstructions(message)).toEqual([{ text, scope }]);
});

it.each([
  'Note that the build fails, fix it',
  'Note that the build fails',
  'Remember that the login is slow. Fix it.',
  'Remember that we use pnpm, and add a lint script',
  'Keep in mind that the cache is stale so clean it',
  "Don't forget to add tests",
  "Remember the user's choice in localStorage",
  'Remember-me cookies expire too early',
  'Remember that bug from last week?',
  'Note that this task is only about the header',
  'Make the form remember that it was sent',
  'Add this:\n```\nRemember that x is y\n```',
  '> Remember that someone else wrote this',
])('leaves %j a task', (message) => {
  expect(findInstructions(message)).toEqual([]);
});

it.each([
  ['Remember that we use pnpm. Keep in mind that prices are in cents.', true],
  ['Remember that we use pnpm. Add a lint script.', false],
  ['Remember that we use pnpm.\n```\nnpm ERR!\n```', false],
  ['Note that the build fails, fix it', false],
])('says whether %j holds nothing but facts', (message, expected) => {
  expect(isOnlyInstructions(message)).toBe(expected);
});
