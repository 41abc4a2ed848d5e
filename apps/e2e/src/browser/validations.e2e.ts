import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { createFolder } from '../harness';
import { BROKEN_TOTAL, FORMATTED_TOTAL } from './testing/shop';
import { expect, expectAccessible, test as base } from './testing/test';
import { ValidationsPage } from './testing/validations-page';

const test = base.extend<{ validations: ValidationsPage }>({
  validations: ({ page }, use) => use(new ValidationsPage(page)),
});

test.use({ sharesServer: true });

const GREEN = 'rgb(98, 210, 143)';
const MARKUP = '<img src=x onerror=alert(1)>';

test('opens a failed check, and marks it as outdated after a fix', async ({ shop, validations, page }) => {
  const sessionId = await shop.exec('Count the prices', { 'total.js': BROKEN_TOTAL });
  await validations.open(sessionId);
  const check = validations.present('node --test');
  await expect(check).toContainText('Exit code 1');
  await expect(check.getByRole('log')).toContainText('fail');
  await expect(
    validations.section('Setup and the base').filter({ hasText: 'test, without this change' }),
  ).toContainText('Passed');
  await expectAccessible(page);

  await shop.execIn(sessionId, { 'total.js': FORMATTED_TOTAL });
  await expect(check).toContainText('Passed');
  // The control starts beside the check, and may have ended before it.
  await expect(
    validations.section('Earlier').filter({ hasText: 'Failed', hasNotText: 'as a control' }),
  ).toContainText('Outdated');

  await check.getByRole('button', { name: 'Run again' }).click();
  await expect(validations.section('Earlier').first()).toContainText('Passed');
});

test.describe('an ad hoc command', () => {
  test.beforeEach(async ({ shop, validations }) => {
    await validations.open(await shop.startSession(await shop.addAsProject(), 'Try things'));
  });

  test('shows a progress line as its green result, and markup as text', async ({ validations, page }) => {
    const row = await validations.run(String.raw`printf '1%%\r50%%\r\033[32mok\033[0m\n${MARKUP}\n'; exit 3`);

    await expect(row).toContainText('Exit code 3');
    await expect(row.getByRole('log')).toHaveText(`ok${MARKUP}`);
    await expect(row.getByText('ok', { exact: true })).toHaveCSS('color', GREEN);
    await expect(page.locator('img[onerror]')).toHaveCount(0);
  });

  test('is followed live until the user scrolls up, and can be cancelled', async ({ validations }) => {
    const folder = createFolder('signals');
    const waitFor = (name: string): string => `until [ -e ${path.join(folder, name)} ]; do sleep 0.1; done`;
    const row = await validations.run(
      `seq 500; ${waitFor('a')}; seq 501 1000; ${waitFor('b')}; seq 1001 1500; sleep 600`,
    );
    const log = row.getByRole('log');
    await expect(log.getByText('500', { exact: true })).toBeVisible();
    writeFileSync(path.join(folder, 'a'), '');
    await expect(log.getByText('1000', { exact: true })).toBeVisible();

    await log.press('Home');
    await expect(log).toHaveJSProperty('scrollTop', 0);
    const height = await log.evaluate((element) => element.scrollHeight);
    writeFileSync(path.join(folder, 'b'), '');
    await expect(log).toHaveJSProperty('scrollHeight', height * 1.5);
    await expect(log).toHaveJSProperty('scrollTop', 0);
    await expect(log.getByText('1500', { exact: true })).toHaveCount(0);

    await row.getByRole('button', { name: 'Jump to the end' }).click();
    await expect(log.getByText('1500', { exact: true })).toBeVisible();
    await row.getByRole('button', { name: 'Cancel' }).click();
    await expect(row).toContainText('Cancelled');
  });

  test('offers the changes that it made', async ({ validations, sessionPage, page }) => {
    const row = await validations.run('echo "// formatted" >> total.js');
    await row.getByRole('button', { name: 'Take the changes' }).click();
    await expect(validations.section('Earlier').filter({ hasText: 'Changed files' })).toContainText(
      'Outdated',
    );

    await sessionPage.showTab('Diff');
    await expect(page.getByRole('group', { name: 'total.js' })).toContainText('// formatted');
  });
});

test('shows the proof, and each test beside the base', async ({ shop, validations, page }) => {
  const check = 'checks:\n  test: node --test --test-reporter=junit --test-reporter-destination=junit.xml\n';
  shop.repository.commit('Report the tests', { 'countersign.yml': check });
  const sessionId = await shop.exec('Skip missing prices', {
    'total.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + (price ?? 0), 0);\n',
    'missing.test.js': `require('node:test')('skips ${MARKUP}', () =>
      require('node:assert').equal(require('./total').total([2, undefined]), 2));`,
  });
  await validations.open(sessionId);
  await expect(page.getByRole('region', { name: 'Red then green' })).toContainText(
    'Fails without the change, passes with it.',
  );
  await validations.present('node --test').getByRole('button', { name: 'Passed' }).click();
  const added = page.getByRole('table', { name: 'Tests of test', exact: true }).getByRole('row').first();
  await expect(added).toContainText(`skips ${MARKUP}`);
  await expect(added).toContainText('Added');
  await page.getByRole('button', { name: "with only this change's tests" }).click();
  await expect(page.getByRole('row', { name: 'Failed' })).toContainText('NaN == 2');
  await expectAccessible(page);

  await added.getByRole('link', { name: 'missing.test.js' }).click();
  await expect(page).toHaveURL(/diff\?file=missing\.test\.js/);
});
