import { issueGoal } from '@countersign/core';
import path from 'node:path';
import type { Locator } from '@playwright/test';
import { addProject } from '../api/testing/sessions';
import { createFolder, ROOT } from '../harness';
import { RunPage } from './testing/run-page';
import { expect, expectAccessible, test } from './testing/test';

const FAKE_AGENT = path.join(ROOT, 'libs/agents/src/acp/testing/fake-agent.mjs');

function pasteImage(field: Locator): Promise<void> {
  return field.evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array([0x89, 0x50, 0x4e, 0x47])], 'image.png'));
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
  });
}

test("a goal, a follow-up and an idea take files, and the first two an agent's model and effort", async ({
  page,
  countersign,
  shop,
  sessionPage,
}) => {
  const env = { FAKE_RECORD: path.join(createFolder('agent'), 'record') };
  countersign.writeSettings({ agents: { fake: { acp: [process.execPath, FAKE_AGENT], env } } });
  await shop.addAsProject();
  const run = new RunPage(page);
  await page.goto('/');
  await page.getByRole('button', { name: 'Start work' }).first().click();
  const composer = page.getByRole('form', { name: 'New run' }).last();

  await composer.getByLabel('Goal').fill('[write a.txt][say Done]');
  await pasteImage(composer.getByLabel('Goal'));
  await composer.getByLabel('Approach').selectOption('AGENT');
  await composer.getByRole('combobox', { name: 'Agent', exact: true }).selectOption('fake');
  await composer.getByRole('combobox', { name: 'Model' }).selectOption('The large one');
  await composer.getByRole('combobox', { name: 'Effort' }).selectOption('high');
  await expect(composer.getByRole('button', { name: 'Remove image.png' })).toBeVisible();
  await expectAccessible(page);
  await composer.getByRole('button', { name: 'Start run' }).click();
  await expect(run.transcript).toContainText('Attached: image.png');
  await expect(run.transcript).toContainText('fake · large');

  await page.getByRole('link', { name: 'Review and land' }).click();
  await sessionPage.showTab('Agent');
  const picker = page.locator('input[type=file]');
  await picker.setInputFiles({
    name: 'data.zip',
    mimeType: 'application/zip',
    buffer: Buffer.from('PK\x03\x04'),
  });
  await page.getByLabel('Follow up').fill('[say Seen]');
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('data.zip (ZIP archive, 4 bytes) cannot be attached');
  await page.getByRole('combobox', { name: 'Agent', exact: true }).selectOption('fake');
  await page.getByRole('combobox', { name: 'Model' }).selectOption('small');
  await page.getByRole('button', { name: 'Remove data.zip' }).click();
  await picker.setInputFiles({ name: 'log.txt', mimeType: 'text/plain', buffer: Buffer.from('Line 7') });
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await expect(run.transcript).toContainText('Attached: log.txt');
  await expect(run.transcript).toContainText('fake · small');
  await expect(page.getByRole('button', { name: 'Remove log.txt' })).toBeHidden();

  await page.getByRole('button', { name: 'Start work' }).first().click();
  await page.getByRole('button', { name: 'An idea' }).click();
  await page.getByLabel('Idea or document').fill('Like this');
  await pasteImage(page.getByLabel('Idea or document'));
  await expect(page.getByRole('button', { name: 'Remove image.png' })).toBeVisible();
  await expect.poll(() => page.evaluate(async () => (await indexedDB.databases()).length)).toBe(1);
  await page.reload();
  await page.getByRole('button', { name: 'Start work' }).first().click();
  await page.getByRole('button', { name: 'An idea' }).click();
  await expect(page.getByRole('button', { name: 'Remove image.png' })).toBeVisible();
  const [request] = await Promise.all([
    page.waitForRequest((one) => one.postData()?.includes('addRequirement') === true),
    page.getByRole('button', { name: 'Draft requirement' }).click(),
  ]);
  expect(request.postData()).toContain('image.png');
  await expect(page).toHaveURL(/requirements\/./);
});

test('an issue is shown as its forge shows it, and not in the words that quote it for an agent', async ({
  page,
  countersign,
}) => {
  const body = 'It is **missing**.\n\n```ts\nconst b = 1;\n```';
  const issue = { number: 7, url: 'https://forge.invalid/shop/issues/7', title: 'Add b', body };
  const session = await (await addProject(countersign)).start(issueGoal(issue, 'Keep it *short*'));
  await page.goto(`/sessions/${session.id}`);
  const asked = page.locator('cs-goal-text');
  await expect(asked.getByRole('link', { name: 'Issue 7' })).toHaveAttribute('href', issue.url);
  await expect(asked).toHaveText(/^\s*Issue 7: Add b\s*It is missing\.\s*const b = 1;\s*Keep it \*short\*$/);
});
