import { readFileSync } from 'node:fs';
import path from 'node:path';
import { chunk, importPackage, runPackage, SETTINGS } from '../api/testing/packages';
import { Memories } from '../api/testing/memories';
import { ROLES, undo } from '../api/testing/reports';
import { addProject } from '../api/testing/sessions';
import { CHECKED, Project, shell } from '../runs/testing/runs';
import { invite, PASSWORD } from '../team/testing/people';
import { AutopilotPages } from './testing/autopilot-pages';
import { expect, test } from './testing/test';

test.use({ sharesServer: true, countersignOptions: { settings: SETTINGS } });

test('a package’s pages follow a skip, a landing and an undo', async ({ page, countersign }) => {
  const ui = new AutopilotPages(page);
  const work = await runPackage(countersign, { chunks: [chunk('export.v1'), chunk('skip1')] }, ROLES);
  await work.answer(/something serious/, 'skip');
  await work.answer(/^Land/, 'approve');
  const { reviewSession } = await work.until('COMPLETED');

  await page.goto(`/packages/${work.id}/chunks/export.v1`);
  await expect(ui.status('Chunk')).toHaveText('Done');
  await page.goto(`/packages/${work.id}?tab=report`);
  await expect(page.getByRole('list', { name: 'Good' })).toContainText('Neat export.v1');
  await expect(page.getByRole('list', { name: 'Good' })).not.toContainText('skip1');

  await undo(countersign, reviewSession.id);
  await expect(ui.status('Package')).toHaveText('Undone');
  await expect(page.getByRole('list', { name: 'Good' })).toHaveText('None');
  await ui.follow('Board');
});

test('a stale dialog keeps a package’s newer settings, and shows a conflict', async ({
  page,
  countersign,
}) => {
  const ui = new AutopilotPages(page);
  const work = await importPackage(countersign, { budget: { time: '2h' }, chunks: [chunk('api')] });
  const editMeanwhile = async (changes) => {
    const text = JSON.stringify({ ...(await work.get('definition')).definition, ...changes });
    await work.call('editWorkPackage', 'EditWorkPackageInput', { text });
  };
  await page.goto(`/packages/${work.id}`);
  await ui.press('Change');
  await expect(ui.dialog.getByLabel('Time, such as 2h')).toHaveValue('2h');
  await ui.dialog.getByLabel('Chunks at once').fill('1');

  await editMeanwhile({ maxAttempts: 7, maxParallel: 5 });
  await ui.press('Save', ui.dialog);
  await expect(ui.dialog.getByRole('alert')).toContainText('is now “5”');
  await ui.confirm('Save');
  await expect(ui.region('Stops and policies')).toContainText('7 attempts for each chunk, 1 chunk at once');

  await ui.choose('Edit as YAML');
  const yaml = ui.dialog.getByRole('textbox', { name: /^The package/ });
  await yaml.fill((await yaml.inputValue()).replace('title: Export', 'title: Mine'));
  await editMeanwhile({ title: 'Theirs' });
  await page.reload();
  await ui.choose('Edit as YAML');
  await expect(yaml).toHaveValue(/title: Mine/);
  await expect(ui.dialog.getByLabel('The newer text')).toHaveValue(/title: Theirs/);
  await ui.press('Let mine replace it', ui.dialog);
  await ui.confirm('Save');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Mine');
});

test('“Try again” keeps a run’s limits', async ({ page, countersign }) => {
  const project = await Project.add(countersign, CHECKED);
  const run = await project.execute([shell('wait', 'true')], {
    approval: 'PLAN',
    maxIterations: 2,
    budget: { tokens: 1000 },
  });
  await run.answer('reject');
  await page.goto(`/runs/${run.id}`);
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page).not.toHaveURL(new RegExp(run.id));
  await expect(page.getByRole('list', { name: 'Usage' }).getByRole('listitem')).toContainText([
    'of 2',
    'of 1,000',
  ]);
});

test('memories are imported, found while typing, added again, corrected and exported', async ({
  page,
  countersign,
}) => {
  const ui = new AutopilotPages(page);
  const project = await addProject(countersign);
  const session = await project.start('Remember that prices are in cents');
  const { id } = await new Memories(countersign).remember(project.id, 'Indent with tabs', {
    sourcePriority: 5,
  });
  const rows = page.getByRole('list', { name: 'Memories' }).getByRole('listitem');
  await page.goto(`/memory?project=${project.id}`);

  await ui.press('Import');
  await ui.dialog.getByLabel(/^A file/).setInputFiles({
    name: 'facts.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from('- Migrations are reversible\n'),
  });
  await ui.confirm('Import');
  await ui.press('Add memory');
  await ui.dialog.getByRole('textbox', { name: /^Fact/ }).fill('indent with tabs');
  await ui.confirm('Save');
  expect(await new Memories(countersign).get(id, 'sourcePriority')).toEqual({ sourcePriority: 5 });

  await ui.press('Export');
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: /^As Markdown/ }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(
    '- Migrations are reversible\n- Indent with tabs',
  );

  await page.getByLabel('Search memories').pressSequentially('pri');
  await expect(rows).toHaveText([/prices are in cents/]);
  await rows.getByRole('button', { name: 'Edit' }).click();
  await ui.dialog.getByRole('textbox', { name: /^Fact/ }).fill('Prices are in euros');
  await ui.confirm('Save');
  await page.goto(`/sessions/${session.id}/memory`);
  await expect(page.getByText('Corrected since')).toBeVisible();
});

test.describe('on a server of its own', () => {
  test.use({ sharesServer: false, expectedErrors: /40[14]/ });

  test('models are edited and removed, and no edit of config.yml erases another', async ({
    page,
    countersign,
  }) => {
    const ui = new AutopilotPages(page);
    const settings = {
      models: { local: { provider: 'openai', model: 'small', contextTokens: 8000 } },
      agents: { spare: { command: ['sh', '-c', 'echo "it works"'] } },
      roles: { qa: { prefer: ['local'] } },
    };
    const file = () => readFileSync(path.join(countersign.home, 'config.yml'), 'utf8');
    countersign.writeSettings(settings);
    await page.goto('/settings');
    await page.getByLabel('QA').selectOption('spare');
    await expect(page.getByLabel('QA')).toContainText('spare, then local');

    await ui.press('Edit local');
    await ui.dialog.getByLabel(/^Key variable/).fill('gsk_abc123def456');
    await ui.press('Save', ui.dialog);
    await expect(ui.dialog.getByRole('alert')).toContainText('looks like the key itself');
    await ui.dialog.getByLabel(/^Key variable/).fill('WORK_KEY');
    await ui.confirm('Save');
    await ui.press('Remove spare');
    await ui.confirm('Remove');
    await expect.poll(file).not.toContain('spare');
    expect(file()).toMatch(/contextTokens: 8000\s+apiKeyEnv: WORK_KEY/);

    await ui.follow('config.yml');
    await page.getByLabel('config.yml').fill('# Mine\n');
    countersign.writeSettings('# Theirs\n');
    await page.reload();
    await expect(page.getByLabel('config.yml')).toHaveValue('# Mine\n');
    await expect(page.getByLabel('The newer text')).toHaveValue('# Theirs\n');
    await page.goto('/monitor');
    await expect(page.getByRole('region', { name: 'Jobs' })).toBeVisible();
  });

  test('the next person finds no variables in the explorer, and a good invitation after a dead one', async ({
    page,
    countersign,
  }) => {
    const link = await invite(countersign, 'next', 'ADMIN');
    await page.goto('/explorer');
    await page.getByRole('textbox', { name: 'Variables' }).pressSequentially('hunter2');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect(page.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible();

    await page.goto('/invitation#cs_invite_dead');
    await expect(page.getByText('This link does not work')).toBeVisible();
    await page.goto(link);
    await page.getByLabel('New password').fill(PASSWORD);
    await page.getByLabel('Repeat it').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
    await page.goto('/explorer');
    await expect(page.getByRole('textbox', { name: 'Variables' })).toHaveText('');
  });
});
