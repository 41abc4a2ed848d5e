import { addProject } from '../api/testing/sessions';
import { BROKEN_TOTAL, FORMATTED_TOTAL } from './testing/shop';
import { expect, expectAccessible, test } from './testing/test';

test('a landing question arrives live, and approving it lands', async ({ page, shop, inbox }) => {
  await inbox.open();
  await expect(page.getByText('Nothing needs you')).toBeVisible();

  await shop.exec('Format', { 'total.js': FORMATTED_TOTAL });
  await shop.exec('Simplify', { 'total.js': BROKEN_TOTAL });
  await expect(inbox.question('Format')).toContainText('test: passed');
  await expect(inbox.group('Blocked')).toContainText('Simplify');
  await expect(page).toHaveTitle('(1) Inbox · Countersign');
  await expectAccessible(page);

  await inbox.answer('Format', 'Approve and land');
  await expect.poll(() => shop.log()).toEqual(['Format', 'Start']);
  await expect(inbox.questions).toHaveCount(0);
  await expect(page).toHaveTitle('Inbox · Countersign');
});

test('an approval that waives a flag needs a comment', async ({ shop, inbox }) => {
  await shop.exec('Deploy', { 'deploy/run.sh': 'echo one\n' });
  await inbox.open();
  await inbox.answer('Deploy', 'Approve and land');
  await expect(inbox.question('Deploy').getByRole('alert')).toContainText('needs a comment');

  await inbox.comment('Deploy', 'I read the script');
  await inbox.answer('Deploy', 'Approve and land');
  await expect.poll(() => shop.log()).toEqual(['Deploy', 'Start']);
});

test('a half-typed answer outlives live updates, and even its question', async ({ shop, inbox }) => {
  const id = await shop.exec('Format', { 'total.js': FORMATTED_TOTAL });
  await inbox.open();
  await inbox.comment('Format', 'Why not');
  const field = inbox.question('Format').getByLabel('Comment');

  await shop.exec('Document', { 'README.md': '# Shop\n' });
  await expect(inbox.questions).toHaveCount(2);
  await expect(field).toHaveValue('Why not');
  await expect(field).toBeFocused();

  await shop.execIn(id, { 'total.js': BROKEN_TOTAL });
  await expect(inbox.question('Format')).toContainText('withdrawn');
  await expect(field).toHaveValue('Why not');
  await inbox.answer('Format', 'Dismiss');
  await expect(inbox.questions).toHaveCount(1);
});

test('questions that come and go above the one being answered do not move it', async ({
  page,
  countersign,
  inbox,
}) => {
  const project = await addProject(countersign);
  const sessions = [];
  for (const prompt of ['First', 'Second', 'Third', 'Fourth']) {
    const session = await project.start(prompt);
    await session.create('b.txt', `${prompt}\n`);
    await session.validate();
    sessions.push(session);
  }
  await page.setViewportSize({ width: 390, height: 300 });
  await inbox.open();
  await expect(inbox.questions).toHaveCount(4);
  const top = await inbox.questions.first().innerText();
  const above = sessions[['First', 'Second', 'Third', 'Fourth'].findIndex((prompt) => top.includes(prompt))];
  const card = inbox.question((await inbox.questions.nth(2).getAttribute('aria-label')) ?? '');
  const field = card.getByLabel('Comment');
  await field.fill('Half a thought');
  await card.evaluate((element) => element.scrollIntoView());
  const { y } = await field.boundingBox();

  await above.create('c.txt', 'more\n');
  await expect(inbox.questions).toHaveCount(3);
  expect(Math.abs((await field.boundingBox()).y - y)).toBeLessThan(1);
  await above.validate();
  await expect(inbox.questions).toHaveCount(4);
  expect(Math.abs((await field.boundingBox()).y - y)).toBeLessThan(1);
  await expect(field).toHaveValue('Half a thought');
  await expect(field).toBeFocused();
});
