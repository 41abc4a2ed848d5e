import { findGitea, Gitea } from '../forges/testing/gitea';
import { countersignOptions } from '../forges/testing/hosted';
import { ForgeProject } from '../forges/testing/landings';
import { expect, expectAccessible, test as base } from './testing/test';

const test = base.extend<{ gitea: Gitea }>({
  gitea: async ({ browserName: _ }, use) => {
    const gitea = await Gitea.start();
    await use(gitea);
    await gitea.stop();
  },
  countersignOptions: ({ gitea }, use) => use(countersignOptions([gitea])),
});

test.skip(!findGitea(), 'No Gitea was found. Install it, or name its program in GITEA_BIN.');

test('the composer starts a run from an issue', async ({ page, inbox, countersign, gitea }) => {
  const hosted = await gitea.host({});
  await ForgeProject.add(countersign, hosted);
  const issue = await hosted.openIssue('reviewer', 'Add b', 'It is missing.');

  await inbox.open();
  await page.getByRole('button', { name: 'Start work' }).click();
  await page.getByRole('button', { name: 'An issue' }).click();
  await page.getByRole('textbox', { name: /^Issue/ }).fill('999');
  await page.getByLabel('Approach').selectOption('AGENT');
  await page.getByRole('button', { name: 'Start run' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('999');
  await expectAccessible(page);

  await page.getByRole('textbox', { name: /^Issue/ }).fill(String(issue));
  await page.getByRole('button', { name: 'Start run' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Add b');
});
