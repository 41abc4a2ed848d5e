import { DiffPage } from './testing/diff-page';
import { BROKEN_TOTAL, FORMATTED_TOTAL } from './testing/shop';
import { expect, expectAccessible, test } from './testing/test';

/** It acts on the last thing that it was told, and fails at the first try of a follow-up. */
const AGENT = `
  const prompt = fs.readFileSync(0, 'utf8').split('## Present prompt').at(-1);
  if (prompt.includes('Add them up')) fs.writeFileSync('total.js', ${JSON.stringify(FORMATTED_TOTAL)});
  else if (prompt.includes('Continue where')) fs.writeFileSync('CHANGES.md', 'Tidied total.\\n');
  else throw new Error('Out of quota');
  console.log('It is done.');`;

test.use({ countersignOptions: { settings: { agents: { script: { command: ['node', '-e', AGENT] } } } } });

test('line comments go to the agent, and the next review opens on its rework', async ({
  page,
  shop,
  sessionPage,
}) => {
  const diff = new DiffPage(page);
  const id = await shop.exec('Tidy total', { 'total.js': BROKEN_TOTAL, 'NOTES.md': 'Notes\n' });
  await diff.open(id);
  await expect(sessionPage.button('Fix with the agent')).toBeVisible();
  await diff.viewed('NOTES.md').check();

  await diff.row('total.js', 'prices.length').hover();
  await page.keyboard.press('c');
  const editor = page.getByRole('textbox', { name: 'Comment' });
  await expect(editor).toBeFocused();
  await page.keyboard.type('Add them');
  await shop.execIn(id, { 'total.js': `// The total.\n${BROKEN_TOTAL}` });
  await expect(diff.row('total.js', 'The total.')).toBeVisible();
  await expect(editor).toBeFocused();
  await page.keyboard.type(' up');
  await expect(editor).toHaveValue('Add them up');
  await sessionPage.button('Add to review').click();
  const comment = diff.file('total.js').getByRole('article');
  await expect(comment).toContainText(/line 2\s*Pending/);
  await diff.file('total.js').getByRole('button', { name: 'Comment on old line 1' }).click();
  await expectAccessible(page);
  await sessionPage.button('Cancel').click();
  await diff.viewed('total.js').check();

  await sessionPage.button('Request changes (1 comment)').click();
  await expect(page.getByRole('dialog')).toContainText('goes to script');
  await sessionPage.confirm('Request changes', '');
  await expect(sessionPage.button('Approve and land')).toBeVisible();
  await expect(page.getByText('Showing what changed since the last review.')).toBeVisible();
  await expect(diff.file('NOTES.md')).toBeHidden();
  await expect(diff.viewed('total.js')).not.toBeChecked();
  await expect(comment).toContainText(/Sent\s*Outdated/);
  await expectAccessible(page);
  await sessionPage.button('Show all changes').click();
  await expect(diff.viewed('NOTES.md')).toBeChecked();

  await sessionPage.showTab('Agent');
  await page.getByRole('textbox', { name: 'Follow up' }).fill('Write it in the change log');
  await sessionPage.button('Send').click();
  await expect(sessionPage.button('Continue')).toBeVisible();
  await expectAccessible(page);
  await sessionPage.button('Continue').click();
  await expect(page.getByText('3 files')).toBeVisible();
});
