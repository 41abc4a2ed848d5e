import { DiffPage } from './testing/diff-page';
import { expect, expectAccessible, test } from './testing/test';

test.use({
  countersignOptions: { settings: { agents: { script: { command: ['sh', '-c', 'cat > asked.md'] } } } },
});

const TOTAL = `exports.total = (prices) => {
  return prices.reduce((sum, price) => sum + price, 1);
};
`;
const UNTESTED = `exports.tax = (amount) => {
  return Math.round(amount * 0.2);
};
`;

test('the diff shows what the tests notice, and the old test’s failure beside its edit', async ({
  page,
  shop,
  inbox,
  sessionPage,
}) => {
  test.slow();
  const id = await shop.exec('Add a fee', {
    'total.js': TOTAL,
    'total.test.js': shop.repository.read('total.test.js').replace('5', '6'),
    'tax.js': UNTESTED,
  });
  await inbox.open();
  await expect(inbox.question('Add a fee').locator('cs-verdict-line')).toContainText(/expectation/i);

  const diff = new DiffPage(page);
  await diff.open(id);
  await expect(diff.file('total.test.js').locator('cs-flag-note pre')).toContainText(/6.*5|5.*6/s);
  await sessionPage.button('Start with the unnoticed').click({ timeout: 90_000 });
  await expect(page).toHaveURL(/file=tax\.js&line=\d/);
  await expect(diff.file('tax.js')).toContainText(/Lines? [\d–]+: unnoticed/);
  await diff
    .file('total.js')
    .getByRole('button', { name: /^Noticed/ })
    .first()
    .click({ timeout: 90_000 });
  await expect(diff.file('total.js')).toContainText('Breaking this fails: ');
  await expectAccessible(page);

  await sessionPage.showTab('Overview');
  await expect(page.getByRole('region', { name: 'Evidence' })).toContainText(/No test notices .* of tax\.js/);
  await sessionPage.button('Ask for the missing tests').click();
  await page.getByRole('link', { name: 'asked.md' }).first().click();
  await expect(diff.file('asked.md')).toContainText('tax.js');
});
