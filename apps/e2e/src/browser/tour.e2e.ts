import { type MockModel, startMockModel } from '../harness/mock-model';
import { invite, PASSWORD } from '../team/testing/people';
import { FakeTelegram } from '../telegram/testing/fake-telegram';
import { busyShopOptions, seedBusyShop } from './testing/busy-shop';
import { test as base, expect } from './testing/test';
import { Tour } from './testing/tour';

const test = base.extend<{ model: MockModel }>({
  // Playwright reads a fixture's needs from this pattern, and the linter refuses an empty one.
  model: async ({ browserName: _ }, use) => {
    const model = await startMockModel();
    await use(model);
    await model.stop();
  },
  countersignOptions: async ({ model }, use) => {
    const telegram = await new FakeTelegram().start();
    await use(busyShopOptions(model, telegram));
    telegram.stop();
  },
});

// The fixture adds: no console error, which a refusal by the content security policy is, and no other host.
test('every page is accessible and fits a phone @long', async ({ page, countersign, model, inbox }) => {
  test.setTimeout(900_000);
  const things = await seedBusyShop(countersign, model);
  const tour = new Tour(page);

  await test.step('the first page takes under 300 kB on the wire', async () => {
    await page.goto('/');
    await tour.settle();
    const bytes = await page.evaluate(() =>
      performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
    );
    expect(bytes).toBeGreaterThan(100_000);
    expect(bytes).toBeLessThan(300_000);
  });

  const links = await page.getByRole('navigation', { name: 'Main' }).getByRole('link').all();
  expect(links).toHaveLength(6);
  for (const link of links) {
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
    await tour.inspectWithTabs(await link.locator('.grow').innerText());
  }

  for (const [name, address] of Object.entries(things)) {
    await page.goto(address);
    await (name.endsWith('-session') ? tour.inspect(name) : tour.inspectWithTabs(name));
  }

  await page.goto(`${things['blocked-session']}/validations`);
  await tour.inspect('failed validation');
  await page.getByRole('list', { name: 'Blockers' }).getByText('Flagged for you').click();
  await expect(page.getByRole('list', { name: 'Blockers' })).toContainText('waive this when you approve');
  await expect(page.getByRole('list', { name: 'Blockers' })).not.toContainText('countersign ');

  await test.step("a session's own question is answered on its page", async () => {
    await page.goto(`${things.session}/preview`);
    await inbox.answer('deploy_staging', 'Allow');
    await expect(page.getByRole('log', { name: 'Result of deploy_staging' })).toContainText('Deployed');
  });

  await page.goto(`${things.session}/diff`);
  await tour.inspect('review');
  for (const [name, keys] of Object.entries({
    palette: 'Control+k',
    keys: '?',
    approve: 'a',
    composer: 'N',
  })) {
    await page.keyboard.press(keys);
    await expect(page.getByRole('dialog')).toBeVisible();
    await tour.inspect(`dialog ${name}`);
    await page.keyboard.press('Escape');
    await expect(page.locator('dialog')).toHaveCount(0);
  }

  await test.step('on a phone, a menu holds the navigation', async () => {
    await page.setViewportSize({ width: 390, height: 900 });
    await page.getByRole('button', { name: 'Menu' }).click();
    await tour.inspect('menu');
    await page.setViewportSize({ width: 390, height: 900 });
    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Memory' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Memory');
    await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
  });
});

/** How the buttons begin that a viewer may use: they only read, or concern the viewer's own browser or account. */
const READS = [
  ...['Copy', 'Show', 'Hide', 'Try again', 'Download', 'Export', 'Jump to the end', 'Previous', 'Next'],
  ...['Open the whole file', 'Start with the unnoticed', 'Preview clean-up', 'Verify the journal'],
  ...['Turn on', 'Change password', 'New token', 'Review diff', 'See checks'],
];

test('a viewer is offered no button that the server would refuse @long', async ({
  page,
  countersign,
  model,
}) => {
  test.setTimeout(300_000);
  const things = await seedBusyShop(countersign, model);
  await page.goto(await invite(countersign, 'guest', 'VIEWER'));
  await page.getByLabel('New password').fill(PASSWORD);
  await page.getByLabel('Repeat it').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page.getByText('You are a viewer')).toBeVisible();
  const tour = new Tour(page);
  const controls = page
    .getByRole('main')
    .locator(
      ':is(button.button, button.line):enabled:not([aria-expanded], [aria-pressed]), textarea:enabled',
    );

  for (const address of [
    '/',
    '/sessions',
    '/projects',
    '/memory',
    '/monitor',
    '/settings',
    ...Object.values(things),
  ]) {
    if (address === things.explorer) continue;
    await page.goto(address);
    await expect(page.getByText('You are a viewer')).toBeVisible();
    await tour.throughTabs(async (tab) => {
      await tour.settle();
      const names = await controls.evaluateAll((all) =>
        all.map((one) => one.ariaLabel ?? one.textContent.trim()),
      );
      expect
        .soft(
          names.filter((name) => !READS.some((start) => name.startsWith(start))),
          `${address} ${tab}`,
        )
        .toEqual([]);
    });
  }
  await expect(page.getByRole('button', { name: 'Start work' })).toHaveCount(0);
});
