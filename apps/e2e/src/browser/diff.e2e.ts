import { readFileSync } from 'node:fs';
import type { Countersign } from '../harness';
import { DiffPage } from './testing/diff-page';
import { FORMATTED_TOTAL, type Shop } from './testing/shop';
import { expect, expectAccessible, test as base } from './testing/test';

const test = base.extend<{ diff: DiffPage }>({ diff: ({ page }, use) => use(new DiffPage(page)) });

test.use({ sharesServer: true });

const MARKUP = '<img src=x onerror=alert(1)>';
const numbered = (count: number, word: string): string =>
  Array.from({ length: count }, (_, index) => `${word} ${String(index + 1)};\n`).join('');
const create = (path: string, content: string): object => ({ type: 'CREATE', path, content });
const replace = (path: string, search: string, text: string): object => ({
  type: 'UPDATE',
  path,
  search,
  replace: text,
});

async function apply(
  countersign: Countersign,
  sessionId: string,
  changes: object[],
  description = 'Edit',
): Promise<void> {
  await countersign.graphql('mutation ($input: ApplyChangesInput!) { applyChanges(input: $input) { id } }', {
    input: { sessionId, changes, description },
  });
}

async function start(countersign: Countersign, shop: Shop, changes: object[]): Promise<string> {
  const sessionId = await shop.startSession(await shop.addAsProject(), 'Change the shop');
  await apply(countersign, sessionId, changes, 'First edit');
  return sessionId;
}

test('shows every kind of change, with colours, flags and more context on request', async ({
  countersign,
  shop,
  diff,
  page,
}) => {
  shop.repository.commit('Add files', {
    'long.js': numbered(100, 'return'),
    'old.txt': 'moved\n',
    'run.sh': 'true\n',
  });
  await diff.open(
    await start(countersign, shop, [
      replace('long.js', 'return 50;', 'return fifty;'),
      { type: 'RENAME', path: 'old.txt', to: 'new.txt' },
      { type: 'UPDATE', path: 'run.sh', content: 'true', executable: true },
      { type: 'CREATE', path: 'prices.bin', content: 'AAEC', encoding: 'BASE64' },
      create('deploy/site.yml', 'replicas: 2\n'),
    ]),
  );

  const edited = diff.row('long.js', 'fifty');
  await expect(edited.locator('.changed')).toHaveText(['50', 'fifty']);
  await expect(edited.getByText('return').first()).toHaveAttribute('style', /syntax-token-keyword/);
  await expect(diff.file('deploy/site.yml')).toContainText('protected');
  await expect(diff.file('prices.bin')).toContainText('binary file');
  await expect(diff.file('new.txt').getByRole('heading')).toHaveText('old.txt → new.txt');
  await expect(diff.file('run.sh')).toContainText('regular file → executable');
  await expect(diff.file('run.sh')).toContainText('No newline at end of file');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Show 20 more lines above' }).click();
  await expect(diff.row('long.js', 'return 27;')).toHaveCount(1);
  await expect(page.getByRole('button', { name: 'Show 26 unchanged lines' })).toBeVisible();

  await page.getByRole('button', { name: 'Unified' }).click();
  await page.reload();
  await expect(edited).toContainText('return fifty;');
  await expect(edited).not.toContainText('return 50;');
});

test('lists 2,000 files and a 50,000-line lockfile without fetching or drawing them all', async ({
  countersign,
  shop,
  diff,
  page,
}) => {
  const small = Array.from({ length: 2000 }, (_, index) =>
    create(`src/f${String(index)}.txt`, `file ${String(index)}\n`),
  );
  const sessionId = await start(countersign, shop, [
    ...small,
    create('yarn.lock', numbered(50_000, 'package')),
  ]);
  const fetched: string[] = [];
  page.on('request', (request) => {
    const body = request.postDataJSON() as { variables?: { paths?: string[] } } | null;
    fetched.push(...(body?.variables?.paths ?? []));
  });

  await diff.open(sessionId);
  await expect(page.getByText('0 of 2,001 files viewed')).toBeVisible();
  await expect(diff.file('src/f0.txt')).toContainText('file 0');

  await diff.filter('lock');
  await expect(diff.file('yarn.lock')).toContainText('50,000 changed lines');
  expect(fetched).toContain('src/f0.txt');
  expect(fetched).not.toContain('yarn.lock');
  expect(fetched.length).toBeLessThan(100);

  await page.getByRole('button', { name: 'Show the diff' }).click();
  await expect(page.getByText('package 1;')).toBeVisible();
  await diff.scrollToEnd();
  await expect(page.getByText('package 50000;')).toBeInViewport();
  expect(await page.getByRole('row').count()).toBeLessThan(500);
});

test('keeps markup in a path and in a diff as text', async ({ countersign, shop, diff, page }) => {
  const path = `${MARKUP}.html`;
  await diff.open(await start(countersign, shop, [create(path, `${MARKUP}\n`)]));

  await expect(diff.tree).toContainText(path);
  await expect(diff.file(path).getByRole('heading')).toHaveText(path);
  await expect(diff.row(path, MARKUP)).toBeVisible();
  await expect(page.locator('img[onerror]')).toHaveCount(0);
});

test('moves through files by key, and forgets a viewed mark when the file changes', async ({
  countersign,
  shop,
  diff,
  page,
}) => {
  const sessionId = await start(countersign, shop, [create('a.txt', 'a\n'), create('b.txt', 'b\n')]);
  await diff.open(sessionId);
  await diff.viewed('a.txt').check();
  await page.keyboard.press('k');
  await page.keyboard.press('j');
  await expect(page).toHaveURL(/file=b\.txt/);
  await page.keyboard.press('v');
  await expect(page.getByText('2 of 2 files viewed')).toBeVisible();

  await apply(countersign, sessionId, [{ type: 'APPEND', path: 'b.txt', content: 'more\n' }]);
  await expect(diff.row('b.txt', 'more')).toBeVisible();
  await page.reload();
  await expect(diff.viewed('a.txt')).toBeChecked();
  await expect(diff.viewed('b.txt')).not.toBeChecked();
});

test('holds the lines being read in place through a live update', async ({
  countersign,
  shop,
  diff,
  page,
}) => {
  const sessionId = await start(
    countersign,
    shop,
    ['b', 'c', 'd'].map((name) => create(`${name}.txt`, numbered(200, name))),
  );
  await diff.open(sessionId, '?file=c.txt');
  await expect(diff.row('c.txt', 'c 1;')).toBeInViewport();
  const line = diff.row('c.txt', 'c 10;');
  await line.click();
  const before = await line.boundingBox();

  await apply(countersign, sessionId, [
    create('a.txt', numbered(70, 'a')),
    replace('c.txt', 'c 12;', 'edited'),
  ]);
  await expect(diff.row('c.txt', 'edited')).toBeVisible();
  await expect(page.getByText('0 of 4 files viewed')).toBeAttached();
  expect(Math.abs(((await line.boundingBox())?.y ?? NaN) - (before?.y ?? NaN))).toBeLessThan(1);
});

test('compares two checkpoints, and downloads a file as it was', async ({
  countersign,
  shop,
  diff,
  page,
}) => {
  const sessionId = await start(countersign, shop, [
    { type: 'UPDATE', path: 'total.js', content: FORMATTED_TOTAL },
    create('notes.txt', 'first\n'),
  ]);
  await apply(countersign, sessionId, [replace('notes.txt', 'first', 'second')]);
  await diff.open(sessionId);
  await expect(diff.file('total.js')).toBeVisible();

  const label = (await page.getByLabel('Compare from').getByText('First edit').textContent())?.trim();
  await page.getByLabel('Compare from').selectOption({ label });
  await expect(diff.row('notes.txt', 'first')).toContainText('second');
  await expect(diff.file('total.js')).toHaveCount(0);
  await expect(page).toHaveURL(/from=/);

  await page.getByRole('button', { name: 'Open the whole file' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Checkpoint').selectOption({ label });
  await expect(dialog.getByRole('region', { name: 'Content' })).toContainText('first');
  const download = page.waitForEvent('download');
  await dialog.getByRole('button', { name: 'Download' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe('first\n');
});
