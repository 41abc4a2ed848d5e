import { expect, expectAccessible, test } from './testing/test';

test('a person adds, finds, corrects and forgets memories, and undoes a capture', async ({ page, shop }) => {
  const sessionId = await shop.startSession(await shop.addAsProject(), 'Remember that prices are in cents');
  const memories = page.getByRole('list', { name: 'Memories' }).getByRole('listitem');
  const dialog = page.getByRole('dialog');
  await page.goto('/memory');
  await expect(memories).toContainText(['prices are in cents']);

  await page.getByRole('button', { name: 'Add memory' }).click();
  await dialog.getByRole('textbox', { name: /^Fact/ }).fill('Migrations are <img src=x> reversible');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(memories).toHaveCount(2);
  await expectAccessible(page);
  await page.getByLabel('Search memories').fill('How do I migrate?');
  await expect(memories).toHaveText([/<img src=x>/]);

  await memories.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByRole('textbox', { name: /^Fact/ }).fill('Migrations only go forward');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(memories).toHaveText([/only go forward/]);
  await memories.getByRole('button', { name: 'Forget' }).click();
  await dialog.getByRole('button', { name: 'Forget' }).click();
  await expect(page.getByText('No memory matches')).toBeVisible();

  await page.goto(`/sessions/${sessionId}/memory`);
  await page
    .getByRole('list', { name: 'Captured in this session' })
    .getByRole('button', { name: 'Undo' })
    .click();
  await expect(page.getByText('No memories in this session')).toBeVisible();
});
