import { expect, expectAccessible, test } from './testing/test';

test('a session starts from the browser', async ({ page, shop, sessionsPage, sessionPage }) => {
  await shop.addAsProject();
  await sessionsPage.open();
  await sessionsPage.start('Add a discount\n\nTen percent on Mondays.');

  await expect(sessionPage.title).toHaveText('Add a discount');
  await expect(sessionPage.blockers).toContainText('no changes');
  await expect(page).toHaveTitle('Add a discount · Countersign');
});

test('search, filter and page are kept in the URL', async ({ page, shop, sessionsPage }) => {
  const projectId = await shop.addAsProject();
  await shop.startSession(projectId, 'Round the total');
  for (let number = 1; number <= 25; number++) await shop.startSession(projectId, `Chore ${String(number)}`);
  await sessionsPage.open();
  await expect(sessionsPage.titles).toHaveCount(25);

  await sessionsPage.turnTo('Older');
  await expect(sessionsPage.titles).toHaveText(['Round the total']);
  await expectAccessible(page);

  await sessionsPage.search('chore 25');
  await expect(sessionsPage.titles).toHaveText(['Chore 25']);
  await sessionsPage.filterByStatus('Landed');
  await expect(page).toHaveURL('/sessions?search=chore%2025&status=landed');
  await page.reload();
  await expect(page.getByText('No session matches')).toBeVisible();
  await expect(page.getByRole('searchbox')).toHaveValue('chore 25');
});

test.describe('on any server', () => {
  test.use({ sharesServer: true });

  test('a link to an unknown session says so', async ({ page, sessionPage }) => {
    await sessionPage.open('00000000');
    await expect(page.getByText('There is no such session')).toBeVisible();
  });
});
