import { readFile } from 'node:fs/promises';
import { BROKEN_TOTAL, FORMATTED_TOTAL } from './testing/shop';
import { expect, expectAccessible, test } from './testing/test';

test.use({ sharesServer: true });

test.describe('on a new server', () => {
  test.use({ sharesServer: false });

  test('a command’s change appears live, and one click lands it', async ({
    page,
    countersign,
    shop,
    sessionsPage,
    sessionPage,
  }) => {
    await sessionsPage.open();
    await expect(page.getByText('No sessions yet')).toBeVisible();

    const write = ['node', '-e', "fs.writeFileSync('total.js', process.argv[1])", FORMATTED_TOTAL];
    await countersign.cli(['exec', 'Format', '--repo', shop.repository.path, '--', ...write]);
    await sessionsPage.titles.click();
    await expect(sessionPage.stage('Checks')).toContainText('1 check passed');
    await expectAccessible(page);
    await sessionPage.approveAndLand();

    await expect(sessionPage.status).toHaveText('Landed');
    expect(shop.log()).toEqual(['Format', 'Start']);
    expect(shop.repository.read('total.js')).toBe(FORMATTED_TOTAL);
    await expect(
      page
        .getByText(`Landed on main as ${shop.repository.git('rev-parse', 'main').slice(0, 7)}.`, {
          exact: true,
        })
        .first(),
    ).toBeVisible();
  });
});

test('a change that breaks a test cannot land until it is fixed', async ({ page, shop, sessionPage }) => {
  const id = await shop.exec('Simplify', { 'total.js': BROKEN_TOTAL });
  // A prefix of the id is enough for a link, and the page still follows the session.
  await sessionPage.open(id.slice(0, 8));

  await expect(sessionPage.blockers).toContainText('The check test did not pass');
  await expect(sessionPage.button('Approve and land')).toBeHidden();
  await expectAccessible(page);
  expect(shop.log()).toEqual(['Start']);

  await shop.execIn(id, { 'total.js': FORMATTED_TOTAL });
  await expect(sessionPage.button('Approve and land')).toBeEnabled();
});

test('an outdated page cannot approve what it has not shown', async ({ page, shop, sessionPage }) => {
  const id = await shop.exec('Format', { 'total.js': FORMATTED_TOTAL });
  await page.routeWebSocket(/socket\.io/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      if (!message.includes('invalidate')) socket.send(message);
    });
  });
  await sessionPage.open(id);
  await expect(sessionPage.button('Approve and land')).toBeEnabled();

  await shop.execIn(id, { 'unseen.js': '// Added after the page was drawn.\n' });
  await sessionPage.approveAndLand();

  await expect(page.getByRole('alert')).toContainText('The session changed after you saw it');
  await expect(page.getByText('No one has reviewed this session')).toBeVisible();
  expect(shop.log()).toEqual(['Start']);
});

test('a flag is waived with a reason, for the change that the dialog was opened on', async ({
  page,
  shop,
  sessionPage,
}) => {
  const id = await shop.exec('Deploy', { 'deploy/run.sh': 'echo one\n' });
  await sessionPage.open(id);
  await sessionPage.approveAndLand();
  await expect(page.getByRole('dialog')).toContainText('deploy/run.sh');
  await expectAccessible(page);

  await shop.execIn(id, { 'total.js': FORMATTED_TOTAL });
  await expect(page.getByText('2 files').first()).toBeVisible();
  await sessionPage.confirm('Waive and land', 'I read the script');
  await expect(page.getByRole('dialog')).toContainText('The session changed after you saw it');

  await sessionPage.button('Cancel').click();
  await sessionPage.approveAndLand();
  await sessionPage.confirm('Waive and land', 'I read both files');
  await expect(sessionPage.status).toHaveText('Landed');
  await expect(sessionPage.reviews).toContainText('I read both files');
});

test('what people write stays text, and the edited commit message lands', async ({
  page,
  shop,
  sessionPage,
}) => {
  const markup = '<img src=x onerror=alert(1)>';
  await sessionPage.open(await shop.exec(markup, { 'total.js': FORMATTED_TOTAL }));
  await sessionPage.add('plan step', `Step ${markup}`);
  await sessionPage.add('note', `Note ${markup}`);
  await sessionPage.editCommitMessage(`Commit ${markup}`);

  await expect(sessionPage.title).toHaveText(markup);
  await expect(page.getByRole('region', { name: 'Plan' })).toContainText(`Step ${markup}`);
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText(`Note ${markup}`);
  await expect(page.getByText(`Commit ${markup}`)).toBeVisible();
  await expect(page.getByRole('main').locator('img')).toHaveCount(0);

  await sessionPage.approveAndLand();
  await expect(sessionPage.status).toHaveText('Landed');
  expect(shop.log()[0]).toBe(`Commit ${markup}`);
});

test('the timeline compares and restores checkpoints, which outdates a review', async ({
  page,
  shop,
  sessionPage,
}) => {
  const id = await shop.exec('Format', { 'total.js': FORMATTED_TOTAL });
  await shop.execIn(id, { 'total.js': BROKEN_TOTAL });
  await sessionPage.open(id);
  await sessionPage.button('Request changes').click();
  await sessionPage.confirm('Request changes', 'It counts instead of adding');
  await expect(sessionPage.blockers).toContainText('It counts instead of adding');

  await sessionPage.showTab('Timeline');
  const lastGood = sessionPage.checkpoints.nth(1);
  await lastGood.getByRole('link', { name: 'Compare with latest' }).click();
  await expect(page).toHaveURL(/\/diff\?from=.+&to=.+/);
  await expect(page.getByText('prices.length')).toBeVisible();

  await page.goBack();
  await expect(lastGood).toBeVisible();
  await expectAccessible(page);
  await lastGood.getByRole('button', { name: 'Restore' }).click();
  await expect(sessionPage.button('Approve and land')).toBeEnabled();
  await sessionPage.showTab('Overview');
  await expect(sessionPage.reviews).toContainText('Outdated');
});

test('work leaves as a patch, or rests on a branch', async ({ page, shop, sessionPage }) => {
  await sessionPage.open(await shop.exec('Format', { 'total.js': FORMATTED_TOTAL }));

  const download = page.waitForEvent('download');
  await sessionPage.chooseFromMenu('Download patch');
  expect(await readFile(await (await download).path(), 'utf8')).toContain(`+${FORMATTED_TOTAL}`);

  await sessionPage.chooseFromMenu('Finalize');
  await sessionPage.confirm('Finalize', 'Kept for later');
  await expect(sessionPage.status).toHaveText('Completed');
  await expect(page.getByText('Kept for later', { exact: true })).toBeVisible();
  expect(shop.repository.git('branch', '--list', 'countersign/*')).not.toBe('');
  expect(shop.log()).toEqual(['Start']);
});

test('a conflict with the target blocks, and lands once it is resolved', async ({ shop, sessionPage }) => {
  const id = await shop.exec('Format', { 'total.js': FORMATTED_TOTAL });
  shop.repository.commit('Explain', {
    'total.js': `${shop.repository.read('total.js').trim()} // In cents.\n`,
  });
  await sessionPage.open(id);
  await sessionPage.approveAndLand();
  await expect(sessionPage.blockers).toContainText('The change conflicts with main in total.js');

  await shop.execIn(id, { 'total.js': `// In cents.\n${FORMATTED_TOTAL}` });
  await sessionPage.approveAndLand();
  await expect(sessionPage.status).toHaveText('Landed');
  expect(shop.log()).toEqual(['Format', 'Explain', 'Start']);
});
