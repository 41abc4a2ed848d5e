import { expect, expectAccessible, test } from './testing/test';

test('traces a line to its session, and undoes that session', async ({ page, countersign, shop }) => {
  const id = await shop.exec('Add a greeting', { 'hello.js': "exports.hello = 'Hello';\n" });
  await countersign.cli(['land', id, '--yes']);
  shop.repository.commit('Wave by hand', {
    'hello.js': "exports.hello = 'Hello';\n\n\n\n\nexports.wave = true;\n",
  });

  await page.goto('/projects');
  await page.getByRole('link', { name: 'Trace a line' }).click();
  await page.getByRole('searchbox').fill('hello');
  await page.getByRole('link', { name: 'hello.js' }).click();
  const origin = page.getByRole('region', { name: 'Origin' });
  await page.getByText('exports.wave').click();
  await expect(origin).toContainText('came from elsewhere');
  await page.getByText('exports.hello').click();
  await expect(origin).toContainText(/Add a greeting.*test passed.*Operator/);
  await expectAccessible(page);

  await origin.getByRole('link', { name: 'Open the session' }).click();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('dialog')).toContainText(/Wave by hand.*will conflict in hello.js/);
  await page.getByRole('button', { name: 'Prepare the undo' }).click();
  await expect(page.getByRole('heading', { name: 'Undo "Add a greeting"' })).toBeVisible();
  await expect(page.getByText('This session takes back')).toBeVisible();
});
