import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { REDACTION_MASK, Redactor } from '@countersign/core';
import { Store } from '@countersign/workspace';
import { boundedOutput, OUTPUT_LENGTH } from './bounded-output';
import { changedPaths } from './describe-changes';
import { FileFinder } from './file-finder';
import { reachedPaths } from './reached-paths';
import { readFilePage, type FileRange } from './read-file';

const KEY_LINE = 'q7Zk2Xw9Lm4Rt8Vb'.repeat(4);
const keyMark = (word: string): string => `-----${word} RSA PRIVATE KEY-----`;
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'file-tools-')));
const directory = path.join(scratch, 'checkout/app');
const redactor = new Redactor([]);
const read = (range: FileRange): Promise<string> => readFilePage(directory, range, redactor);
let finder: FileFinder;

beforeAll(async () => {
  const files = {
    '../.gitignore': 'ignored/\n',
    '../sibling.txt': 'needle\n',
    'ignored/a.txt': 'needle\n',
    'hidden/a.txt': 'needle\n',
    'src/資料.ts': 'one\r\nNeedle (two)\r\n',
    'key.pem': [keyMark('BEGIN'), KEY_LINE, KEY_LINE, keyMark('END'), ''].join('\n'),
    'long.txt': 'a line of text\n'.repeat(5000),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), content);
  }
  symlinkSync('../sibling.txt', path.join(directory, 'out'));
  symlinkSync('hidden/a.txt', path.join(directory, 'alias'));
  finder = new FileFinder({
    store: await Store.open(path.join(scratch, 'store.git')),
    directory,
    subdirectory: 'app',
    isVisible: (file) => !file.startsWith('hidden/'),
    redactor,
    signal: new AbortController().signal,
  });
});
afterAll(() => rmSync(scratch, { recursive: true }));

it('lists and searches only what is in the project, visible and not ignored', async () => {
  expect((await finder.list({})).split('\n')).toEqual(['alias', 'key.pem', 'long.txt', 'out', 'src/資料.ts']);
  expect(await finder.list({ glob: '*.ts' })).toBe('src/資料.ts');
  expect(await finder.search({ pattern: 'ne+dle', ignoreCase: true })).toBe('src/資料.ts:2: Needle (two)');
  expect(await finder.search({ pattern: '(two', literal: true, path: 'src' })).toContain(':2:');
  await expect(finder.search({ pattern: '(two' })).rejects.toThrow('set "literal"');
  await expect(finder.list({ path: 'none' })).rejects.toThrow('does not exist');
});

it.each(['../sibling.txt', 'out', '/a.txt', '.git/config'])('refuses %s', async (name) => {
  await expect(read({ path: name })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  await expect(finder.search({ pattern: 'needle', path: name })).rejects.toMatchObject({ code: 'BAD_INPUT' });
});

it('refuses a pattern that is too long to pass to git', async () => {
  await expect(finder.search({ pattern: 'a'.repeat(200_000) })).rejects.toMatchObject({ code: 'LIMIT' });
});

it('shows no line from the middle of a private key', async () => {
  expect(await finder.search({ pattern: 'q7Zk' })).toBe(
    `key.pem:2: ${REDACTION_MASK}\nkey.pem:3: ${REDACTION_MASK}`,
  );
  expect(await read({ path: 'key.pem', startLine: 2 }).catch(String)).not.toContain(KEY_LINE);
});

it('bounds what it gives, and says how to get the rest', async () => {
  const page = await read({ path: 'long.txt' });
  expect(page.length).toBeLessThanOrEqual(OUTPUT_LENGTH);
  expect(page).toMatch(/\[Lines 1 to 1986 of 5000\. Go on with startLine 1987\.\]$/);
  expect(await read({ path: 'long.txt', startLine: 5000 })).toBe(
    'a line of text\n[Lines 5000 to 5000 of 5000.]',
  );
  expect(await finder.search({ pattern: 'a line' })).toMatch(/:100: .*\n\[There are more/);
  expect(boundedOutput(`start${'😀'.repeat(500)}end`, 100)).toMatch(
    /^start.*\n\[968 characters left out\]\n.*end$/,
  );
});

it('finds the paths that a patch, a link or a folder would hide from a rule', async () => {
  const content = '--- a/alias\n+++ b/alias\n@@ -1 +1 @@\n-needle\n+pin\n';
  const paths = changedPaths([
    { type: 'PATCH', content },
    { type: 'DELETE', path: './src/' },
  ]);
  expect(await reachedPaths(directory, paths, true)).toEqual(['alias', 'src', 'hidden/a.txt', 'src/資料.ts']);
});
