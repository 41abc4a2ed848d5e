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
