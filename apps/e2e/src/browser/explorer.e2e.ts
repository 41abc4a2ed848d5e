import type { Locator } from '@playwright/test';
import { expect, expectAccessible, test } from './testing/test';

test.use({ expectedErrors: /status of 400/ });

test('the API explorer documents, completes and sends', async ({ page, shop }) => {
  const projectId = await shop.addAsProject();
  const [query, variables] = ['Query', 'Variables'].map((name) => page.getByRole('textbox', { name }));
  const [schema, result] = ['Schema', 'Result'].map((name) => page.getByRole('region', { name }));
  // `fill` would select behind the editor's back.
  const retype = async (editor: Locator, text: string): Promise<void> => {
    await editor.press('Control+a');
    await page.keyboard.insertText(text);
  };
  await page.goto('/explorer');

  await schema.getByRole('searchbox').fill('session blockers');
  await schema.getByRole('link', { name: '[Blocker!]!' }).first().click();
  await expect(page).toHaveURL(/type=Blocker/);
  await expect(schema.getByRole('group', { name: 'Blocker' })).toContainText('nextAction');

  await query.press('Control+a');
  await query.pressSequentially('{ projects { targetB');
  await page.getByRole('option', { name: 'targetBranch' }).click();
  await query.press('Control+Enter');
  await expect(result).toContainText('"targetBranch": "main"');

  await retype(query, 'query ($id: ID!) { project(id: $id) { nothing } }');
  await expect(page.locator('.cm-lintRange')).toHaveText('nothing');
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(result).toContainText('BAD_INPUT');
  await expectAccessible(page);

  await retype(query, 'query ($id: ID!) { project(id: $id) { id } }');
  await retype(variables, '[]');
  await variables.press('Control+Enter');
  await expect(result.getByRole('alert')).toContainText('as a JSON object');
  await retype(variables, JSON.stringify({ id: projectId.slice(0, 8) }));
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(result).toContainText(projectId);

  await page.reload();
  await expect(query).toContainText('project(id: $id)');
});
