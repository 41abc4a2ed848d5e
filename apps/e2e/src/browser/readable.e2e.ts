import { lacking } from '@countersign/test-programs';
import { Session } from '../api/testing/sessions';
import { DiffPage } from './testing/diff-page';
import { expect, expectAccessible, test } from './testing/test';

test.use({ sharesServer: true });

const ROT13 = 'tr a-z n-za-m';

test('shows a filtered file readable only on request, and names what will not land', async ({
  countersign,
  shop,
  page,
}) => {
  for (const command of ['clean', 'smudge']) shop.repository.git('config', `filter.seal.${command}`, ROT13);
  shop.repository.commit('Seal', {
    '.gitattributes': 'vault/** filter=seal\n',
    '.gitignore': 'out/\n',
    'vault/key': 'old secret\n',
  });
  const id = await shop.startSession(await shop.addAsProject(), 'Rotate the key');
  const { session } = await countersign.graphql('query ($id: ID!) { session(id: $id) { workspacePath } }', {
    id,
  });
  const work = new Session(countersign, id, session.workspacePath);
  work.write('vault/key', 'new secret\n');
  work.write('out/report.txt', 'ignored\n');
  await work.call('takeCheckpoint');

  await page.goto(`/sessions/${id}`);
  await expect(page.getByText('out/ is ignored').first()).toBeVisible();
  const diff = new DiffPage(page);
  await diff.open(id);
  await expect(diff.row('vault/key', 'arj frperg')).toHaveCount(1);
  await expect(diff.file('vault/key')).not.toContainText('secret');
  await page.getByRole('button', { name: 'Show its text' }).click();
  await expect(diff.row('vault/key', 'new secret')).toHaveCount(1);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Hide its text' }).click();
  await expect(diff.file('vault/key')).not.toContainText('secret');
});

test('shows an image in Git LFS as a picture', async ({ countersign, shop, page }) => {
  test.skip(lacking('git-lfs').length > 0, 'It needs git-lfs.');
  shop.repository.git('lfs', 'install', '--local');
  shop.repository.commit('Track', { '.gitattributes': '*.gif filter=lfs -text\n' });
  const id = await shop.startSession(await shop.addAsProject(), 'Add a dot');
  const { session } = await countersign.graphql('query ($id: ID!) { session(id: $id) { workspacePath } }', {
    id,
  });
  const work = new Session(countersign, id, session.workspacePath);
  work.write('dot.gif', Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64'));
  await work.call('takeCheckpoint');

  const diff = new DiffPage(page);
  await diff.open(id);
  await expect(diff.file('dot.gif').locator('img')).toHaveJSProperty('naturalWidth', 1);
  await expect(diff.file('dot.gif')).not.toContainText('sha256');
});
