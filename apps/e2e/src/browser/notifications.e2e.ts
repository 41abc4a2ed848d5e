import { addProject, awaitingApproval } from '../api/testing/sessions';
import { BOT_TOKEN, FakeTelegram } from '../telegram/testing/fake-telegram';
import { expect, test } from './testing/test';

const NEWCOMER = 33;

test.use({ countersignOptions: { env: { TELEGRAM_BOT_TOKEN: BOT_TOKEN } } });

test('a person pairs with Telegram from the settings, and unpairs', async ({ page, countersign }) => {
  const telegram = await new FakeTelegram().start();
  try {
    countersign.writeSettings({ telegram: { apiRoot: telegram.url } });
    await countersign.restart();
    await page.goto('/settings/notifications');
    const card = page.getByRole('region', { name: 'Telegram' });
    await expect(card).toContainText('Connected');

    await card.getByRole('button', { name: 'Pair a user' }).click();
    const message = card.getByText(/^\/start /);
    telegram.send(NEWCOMER, await message.innerText());
    await expect(card.getByText('Tester (33)')).toBeVisible();
    await expect(message).toBeHidden();

    await card.getByRole('button', { name: 'Unpair Tester' }).click();
    await expect(card).toContainText('No one is paired yet');
    telegram.send(NEWCOMER, '/status');
    await telegram.received(NEWCOMER, /not allowed/);
  } finally {
    telegram.stop();
  }
});

test('a tab in the background notifies of a question until it is answered', async ({ page, countersign }) => {
  // A headless browser has no desktop to show one on, and its tabs always have the focus.
  await page.addInitScript(`
    document.hasFocus = () => false;
    window.onDesktop = new Set();
    window.Notification = class {
      static permission = 'default';
      static requestPermission = async () => 'granted';
      constructor(title, { body }) { this.text = title + ' ' + body; onDesktop.add(this); }
      close() { onDesktop.delete(this); }
    };`);
  const onDesktop = () => page.evaluate('[...onDesktop].map(({ text }) => text)');
  const project = await addProject(countersign);
  await awaitingApproval(project, 'Old news');

  await page.goto('/settings/notifications');
  const listening = page.waitForResponse((response) =>
    Boolean(response.request().postData()?.includes('LatestNotifications')),
  );
  await page.getByRole('button', { name: 'Turn on' }).click();
  await listening;
  const session = await awaitingApproval(project, 'Greet everyone');
  await expect.poll(onDesktop).toEqual([expect.stringContaining('Greet everyone')]);

  await page.evaluate('[...onDesktop][0].onclick()');
  await expect(page.getByRole('main')).toContainText('Greet everyone');
  await session.ready();
  await expect.poll(onDesktop).toEqual([]);
});
