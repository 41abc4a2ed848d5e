import { expect, expectAccessible, test } from './testing/test';

test.use({ sharesServer: true });

test.describe('without the cookie', () => {
  test.use({ signedIn: false, expectedErrors: /401/ });

  test('the page says how to sign in', async ({ page, inbox }) => {
    await inbox.open();
    await expect(page.getByText('countersign open', { exact: true })).toBeVisible();
    await expectAccessible(page);
  });
});

test.describe('when the server goes away', () => {
  test.use({
    sharesServer: false,
    expectedErrors: /WebSocket connection|ERR_CONNECTION|dynamically imported module/,
  });

  test('the page says so, and catches up when it is back', async ({
    page,
    countersign,
    shop,
    projectsPage,
  }) => {
    await projectsPage.open();
    await expect(page.getByText('No projects yet')).toBeVisible();

    await countersign.stop();
    await expect(page.getByText('Offline.')).toBeVisible();
    await page.getByRole('link', { name: 'Memory' }).click();
    await expect(page.getByText('Part of the page could not be loaded.')).toBeVisible();
    await countersign.start();
    await shop.addAsProject();

    await expect(projectsPage.projects).toHaveCount(1);
    await expect(page.getByText('Offline.')).toBeHidden();
    await page.getByRole('button', { name: 'Reload' }).click();
    await page.getByRole('link', { name: 'Memory' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Memory');
  });
});

test('the chosen theme outlives a reload', async ({ page, inbox }) => {
  await inbox.open();
  await page.getByRole('button', { name: 'System theme' }).click();
  await page.getByRole('button', { name: 'Light theme' }).click();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test.describe('the content security policy', () => {
  test.use({ expectedErrors: /Content Security Policy|TrustedHTML/ });

  test('refuses a style without the nonce of this very page, and a string as markup', async ({ page }) => {
    const policyOf = async () => (await page.goto('/projects'))?.headers()['content-security-policy'];
    const policy = await policyOf();
    expect(policy).not.toContain('unsafe');
    expect(await policyOf()).not.toBe(policy);
    await expect(page.locator('.frame')).toHaveCSS('display', 'grid');

    await page.locator('head').evaluate((head) => {
      head.append(Object.assign(document.createElement('style'), { textContent: 'h1 { display: none }' }));
    });
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    await expect(page.locator('h1').evaluate((h1) => (h1.innerHTML = '<b>'))).rejects.toThrow('TrustedHTML');
  });
});
