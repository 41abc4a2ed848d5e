import { renameSync } from 'node:fs';
import { addProject } from '../api/testing/sessions';
import { expect, expectAccessible, test } from './testing/test';

test('a project is brought up to its upstream, moved and removed, and a session is deleted', async ({
  page,
  countersign,
}) => {
  const { repository, start } = await addProject(countersign);
  const ended = await start('Try a thing');
  await ended.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  const open = await start('Go on');
  repository.git('switch', '--quiet', '--create', 'fetched');
  const upstream = repository.commit('Theirs', { 'theirs.txt': 'theirs\n' });
  repository.git('branch', '--set-upstream-to=fetched', 'main');
  const dialog = page.getByRole('dialog');
  const choose = async (name: string): Promise<void> => {
    await page.getByRole('button', { name: 'More actions' }).click();
    await page.getByRole('menuitem', { name }).click();
  };

  await page.goto('/sessions');
  await page.getByRole('button', { name: /Start.* session/ }).click();
  await expect(dialog).toContainText('starts from main, though your checkout is on fetched');
  await expect(dialog).toContainText('main is 1 commit behind fetched.');
  await dialog.getByRole('button', { name: 'Use that branch' }).click();
  await expect(dialog.getByLabel('Target branch')).toHaveValue('fetched');

  await page.goto(`/sessions/${open.id}`);
  await page.getByRole('button', { name: 'Update main' }).click();
  await expect(page.getByRole('button', { name: 'Update main' })).toBeHidden();
  expect(repository.git('rev-parse', 'main')).toBe(upstream);
  await choose('Change target');
  await dialog.getByLabel('Target branch').fill('fetched');
  await dialog.getByRole('button', { name: 'Change target' }).click();
  await expect.poll(() => open.get('targetBranch')).toEqual({ targetBranch: 'fetched' });

  await page.goto(`/sessions/${ended.id}`);
  await choose('Delete');
  await expect(dialog).toContainText('Try a thing');
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText('This session was deleted')).toBeVisible();

  const moved = `${repository.path}-moved`;
  renameSync(repository.path, moved);
  await page.goto('/projects');
  await expect(page.getByRole('article')).toContainText('is no longer at');
  await page.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByLabel('Folder').fill(moved);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('article')).toContainText('Rules from countersign.yml');

  await page.getByRole('button', { name: 'Remove' }).click();
  await dialog.getByLabel('Give up the work of its 1 open session').check();
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Remove for good' }).click();
  await expect(page.getByText('No projects yet')).toBeVisible();
});
