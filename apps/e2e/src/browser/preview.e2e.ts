import { addProject } from '../api/testing/sessions';
import { SITE } from '../api/testing/site';
import { expect, expectAccessible, test } from './testing/test';

const pixel = (colour: string): Buffer =>
  Buffer.from(`47494638396101000100800000${colour}0000002c00000000010001000002024401003b`, 'hex');

test.use({ sharesServer: true });

test('previews a service, and shows a changed image before and after', async ({ countersign, page }) => {
  const project = await addProject(countersign, { ...SITE, 'logo.gif': pixel('ff0000') });
  const session = await project.start();
  session.write('logo.gif', pixel('0000ff'));

  await page.goto(`/sessions/${session.id}/preview`);
  const web = page.getByRole('group', { name: 'web' });
  await web.getByRole('button', { name: 'Start' }).click();
  await expect(web.getByRole('log')).toContainText('listening');
  await expect(web.getByRole('link', { name: 'Open preview' })).toHaveAttribute('href', /^http:..localhost:/);
  await web.getByLabel('Path of the page').fill('cart');
  await web.getByRole('button', { name: 'Take a screenshot' }).click();
  await expect(page.getByAltText('Screenshot of web at /cart')).toHaveJSProperty('naturalWidth', 1280, {
    timeout: 60_000,
  });
  await expectAccessible(page);

  await page.goto(`/sessions/${session.id}/diff`);
  await expect(page.getByAltText('Before: logo.gif')).toHaveJSProperty('naturalWidth', 1);
  await expect(page.getByAltText('After: logo.gif')).toHaveJSProperty('naturalWidth', 1);
});
