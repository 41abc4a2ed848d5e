import { createFolder } from '../harness';
import { expect, expectAccessible, test } from './testing/test';

test('an added project shows the rules that are in force', async ({ page, shop, projectsPage }) => {
  shop.repository.write('countersign.yml', 'checks:\n  lint: eslint .\n');
  await projectsPage.open();
  await projectsPage.add(shop.repository.path);

  await expect(projectsPage.projects).toContainText('node --test');
  await expect(projectsPage.projects).toContainText('not in force');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expectAccessible(page);
});

test('a folder that is no repository is refused, and what was typed stays', async ({
  page,
  projectsPage,
}) => {
  const folder = createFolder();
  await projectsPage.open();
  await projectsPage.add(folder);

  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('git');
  await expect(page.getByLabel('Folder')).toHaveValue(folder);
});
