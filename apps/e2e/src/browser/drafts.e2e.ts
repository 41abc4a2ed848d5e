import { addProject, awaitingApproval } from '../api/testing/sessions';
import { invite } from '../team/testing/people';
import { DiffPage } from './testing/diff-page';
import { expect, test } from './testing/test';

test.use({ expectedErrors: /401/ });

test('typed text outlives Escape, a change of tab and a closed browser tab, but not a sign-out', async ({
  page,
  context,
  countersign,
  inbox,
  sessionPage,
}) => {
  const project = await addProject(countersign);
  const [session, other] = [await awaitingApproval(project, 'Apples'), await project.start('Pears')];
  await invite(countersign, 'lead', 'ADMIN');

  await sessionPage.open(session.id);
  await page.getByLabel('Add a note').fill('A note');
  await sessionPage.button('Request changes').click();
  await page.getByRole('dialog').getByRole('textbox').fill('A reason');
  await page.keyboard.press('Escape');
  await sessionPage.showTab('Agent');
  await page.getByRole('textbox', { name: 'Follow up' }).fill('A follow-up');
  await sessionPage.showTab('Diff');
  await new DiffPage(page).file('b.txt').getByRole('button', { name: 'Comment on line 1' }).click();
  await page.getByRole('textbox', { name: 'Comment' }).fill('A line comment');
  await sessionPage.button('Start work').click();
  await page.getByRole('textbox', { name: 'Goal' }).fill('A goal');
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: /^Inbox/ }).click();
  await inbox.comment('Apples', 'An answer');
  await page.close();

  const next = await context.newPage();
  const tab = (name: string) =>
    next.getByRole('navigation', { name: 'Session' }).getByRole('link', { name }).click();
  await next.goto('/');
  await expect(next.getByRole('article').getByLabel('Comment')).toHaveValue('An answer');
  await next.getByRole('button', { name: 'Start work' }).click();
  await next.getByRole('button', { name: 'An idea' }).click();
  await expect(next.getByLabel('Idea or document')).toHaveValue('A goal');
  await next.goto(`/sessions/${session.id}`);
  await expect(next.getByLabel('Add a note')).toHaveValue('A note');
  await tab('Agent');
  await expect(next.getByRole('textbox', { name: 'Follow up' })).toHaveValue('A follow-up');
  await tab('Diff');
  await expect(next.getByRole('textbox', { name: 'Comment' })).toHaveValue('A line comment');

  await test.step('a draft that comes back can be sent, and is then gone', async () => {
    const dialog = next.getByRole('dialog');
    await next.getByRole('button', { name: 'Request changes' }).click();
    await expect(dialog.getByRole('textbox')).toHaveValue('A reason');
    await dialog.getByRole('button', { name: 'Request changes' }).click();
    await expect(dialog).toHaveCount(0);
    expect((await session.get()).reviews).toMatchObject([{ reason: 'A reason' }]);
    await next.getByRole('button', { name: 'Request changes' }).click();
    await expect(dialog.getByRole('textbox')).toHaveValue('');
  });

  await next.goto(`/sessions/${other.id}`);
  await expect(next.getByLabel('Add a note')).toHaveValue('');

  const stored = () => next.evaluate(() => JSON.stringify(localStorage));
  expect(await stored()).toContain('A follow-up');
  await next.getByRole('button', { name: 'Sign out' }).click();
  await expect(next.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible();
  expect(await stored()).not.toContain('countersign.draft.');
});
