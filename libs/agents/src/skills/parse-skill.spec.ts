import { parseSkill } from './parse-skill';

const FILE = `---
name: release
description: Cuts a release. Use when asked to publish.
allowed-tools: Bash(git:*) Read
argument-hint: [version]
metadata:
  checks: |
    test
    grep -q 2.0 CHANGELOG.md
---

Raise the version.

---

Then write the changelog.
`;
const SKILL = {
  name: 'release',
  description: 'Cuts a release. Use when asked to publish.',
  instructions: 'Raise the version.\n\n---\n\nThen write the changelog.',
  checks: ['test', 'grep -q 2.0 CHANGELOG.md'],
};
const parse = (text: string, folder = 'release'): unknown => parseSkill('SKILL.md', folder, text);

it.each([
  ['as the specification has it', FILE],
  ['with a BOM and CRLF', `\uFEFF${FILE.replaceAll('\n', '\r\n')}`],
  ['with spaces after the dashes, below a blank line', `\n${FILE.replace('---\n', '--- \n')}`],
  ['with capitals in its keys', FILE.replace('name', 'Name').replace('checks', 'Checks')],
  ['without a name', FILE.replace('name: release\n', '')],
  ['with a list of checks', FILE.replace(/metadata[^]*?md\n/, 'checks: [test, grep -q 2.0 CHANGELOG.md]\n')],
])('reads a skill %s', (_, text) => {
  expect(parse(text)).toEqual(SKILL);
});

it('accepts a colon in an unquoted description', () => {
  expect(parse(FILE.replace('Use when', 'Use when:'))).toMatchObject({
    description: 'Cuts a release. Use when: asked to publish.',
  });
});

it.each([
  ['Just text', 'between two lines of ---'],
  [FILE.replace(/description.*\n/, ''), '"description" is missing'],
  [FILE.replace('checks', 'cheks'), 'line 7: "metadata.cheks" is not a known key. Did you mean "checks"?'],
  [FILE.replace('metadata', 'metdata'), 'Did you mean "metadata"?'],
  [FILE.replace('name: release', 'name: other'), 'Make them the same'],
])('refuses bad skill %#', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

it.each(['Release', '-release', 're--lease', 'a'.repeat(65)])('refuses the name %s', (folder) => {
  expect(() => parse(FILE, folder)).toThrow('Rename the folder');
});
