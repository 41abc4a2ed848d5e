import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../harness/scratch';
import { AutopilotPages } from './testing/autopilot-pages';
import { expect, expectAccessible, test } from './testing/test';

const ROLES = readFileSync(path.join(ROOT, 'apps/e2e/src/browser/testing/scripted-roles.ts'), 'utf8');
const TITLE = 'Export orders as CSV';
const DEBT = 'The whole export is built in memory';
/** For a wait that spans several chunks, each with its turns, checks and landing. */
const CHUNKS = { timeout: 150_000 };

test.use({
  countersignOptions: { settings: { agents: { script: { command: [process.execPath, 'roles.mts'] } } } },
  // The page keeps asking while the server restarts.
  expectedErrors: /ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket|status of 50\d/,
});

test('an idea becomes a landed branch of five chunks @long', async ({ page, countersign, shop, inbox }) => {
  test.setTimeout(600_000);
  const ui = new AutopilotPages(page);
  shop.repository.commit('Add the roles', { 'roles.mts': ROLES });
  await shop.addAsProject();
  const before = shop.repository.git('rev-parse', 'main');

  await test.step('review blocks the first draft, and passes the one that has the answer', async () => {
    await page.goto('/requirements');
    await expect(page.getByLabel('Project')).not.toHaveValue('');
    await page.getByLabel('Idea or document').fill('Let shop owners get their orders into a spreadsheet');
    await ui.press('Draft requirement');
    await expect(ui.status('Requirement')).toHaveText('Needs answers');
    await expect(ui.region('Review')).toContainText('The separator is not defined.');
    await expectAccessible(page);
    await ui.question('<b>semicolons</b>').getByLabel('Your answer').fill('Commas between the cells');
    await ui.press('Send answer');
    await expect(ui.region('Version 2')).toContainText('Commas between the cells');
    await ui.press('Approve version 2');
    await expect(ui.status('Requirement')).toHaveText('Planned');
  });

  await test.step('a person edits the draft package, picks a stop and approves', async () => {
    await ui.follow('Open its package');
    await expect(ui.region('Backlog').getByRole('listitem')).toHaveCount(5);
    await ui.follow('Name the columns');
    await ui.press('Edit chunk');
    await ui.dialog.getByLabel('Goal').fill('Write the header');
    await ui.confirm('Save');
    await ui.follow(TITLE);
    await expect(ui.region('Backlog')).toContainText('Write the header');
    await ui.press('Change');
    await ui.dialog.getByLabel('The milestone format').check();
    await ui.dialog.getByLabel('Assertive solving').check();
    await expectAccessible(page);
    await ui.confirm('Save');
    await expect(ui.region('Stops and policies')).toContainText('Assertive solving');
    await ui.press('Approve and start');
  });

  await test.step('the work outlives a restart, as does what is being typed, and stops at the milestone', async () => {
    const message = page.getByLabel('Message to the package');
    await message.fill('Half a thought');
    await expect(ui.region('Closed').getByRole('listitem')).not.toHaveCount(0, CHUNKS);
    await countersign.restart();
    await expect(ui.question('Continue, or finish')).toBeVisible(CHUNKS);
    await expect(ui.status('Package')).toHaveText('Waits for you', CHUNKS);
    await expect(ui.region('Closed').getByRole('listitem')).toHaveCount(3);
    await expect(ui.region('Backlog')).toContainText('Put the orders under the header');
    await expect(message).toHaveValue('Half a thought');
    await expectAccessible(page);
  });

  await test.step("a chunk's page shows QA's block, the fix and the evidence", async () => {
    await page.getByRole('group', { name: 'Graph of the chunks' }).getByTitle('quote').click();
    await expect(page.locator('cs-evidence-summary')).toContainText('test: passed');
    const blocked = page.getByRole('listitem').filter({ hasText: 'Blocked: fixable' });
    await expect(blocked).toContainText('does not double a quote');
    await expect(ui.region('Acceptance criteria')).toContainText('quote.test.js asserts it');
    await expectAccessible(page);
    await ui.follow('Transcripts');
    await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Wrote quote.js');
    await inbox.open();
    await expect(inbox.group('Packages under way')).toContainText('3 of 5 chunks done');
    await inbox.answer('Continue, or finish', 'Continue');
    await ui.follow(TITLE);
  });

  await test.step('one chunk gets a decision, and the other leaves a debt', async () => {
    await expect(ui.region('Blocked').getByRole('listitem')).toHaveCount(2, CHUNKS);
    await ui.press('Register', ui.question(DEBT));
    await ui.follow('Name the file');
    await ui.follow('Prompts');
    await expect(ui.region('Prompt')).toContainText('You may fix a small, local prerequisite');
    await ui.question('Should the name hold the date?').getByLabel('Your answer').fill('Leave the date out');
    await ui.press('Send answer');
    await ui.goTo('Work');
    await ui.follow('Debt');
    await expect(page.getByRole('list', { name: 'Debt' })).toContainText(DEBT);
    await expectAccessible(page);
    await ui.follow('Found in csv');
    await ui.follow(TITLE);
  });

  await test.step('one approval lands the branch as a merge', async () => {
    await expect(ui.status('Package')).toHaveText('In review', CHUNKS);
    await ui.follow('Review and land');
    await expect(ui.region('Report').getByRole('heading', { level: 3 })).toHaveText([
      'Details',
      'Good',
      'Bad',
      'Ugly',
      'Validation',
      'Next',
    ]);
    await expect(page.getByRole('list', { name: 'Ugly' })).toContainText(DEBT);
    await expect(ui.region('Questions')).toContainText('test: passed');
    await expectAccessible(page);
    const download = page.waitForEvent('download');
    await ui.press('Download Report');
    expect(readFileSync(await (await download).path(), 'utf8')).toContain('quote: BLOCKED, then PASS');
    expect(shop.repository.git('rev-parse', 'main')).toBe(before);

    await ui.press('Approve and land');
    await expect(ui.status('Package')).toHaveText('Landed');
    expect(shop.repository.git('rev-parse', 'main^1')).toBe(before);
    expect(shop.repository.git('rev-list', '--count', 'main^1..main^2')).toBe('5');
    expect(shop.repository.read('quote.js')).toContain('replaceAll');
    await expect(page.getByRole('link', { name: 'Its final session' })).toBeVisible();
  });

  await test.step('an amendment shows the chunks that it affects', async () => {
    await ui.follow('Its requirement');
    await ui.press('Amend');
    await page
      .getByLabel('Acceptance criteria')
      .fill('Each order is one row under a header\nThe file name holds the date');
    await ui.press('Save for review');
    const impact = ui.region('What the amendment affects');
    await expect(impact.getByRole('link')).toHaveText(['The chunk filename']);
    await expect(impact).toContainText('No chunk covers: The file name holds the date');
  });
});
