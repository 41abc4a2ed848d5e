import { mutate } from '../api/testing/sessions';
import { type MockModel, startMockModel, toolCall } from '../harness/mock-model';
import { RunPage } from './testing/run-page';
import { BROKEN_TOTAL, FORMATTED_TOTAL } from './testing/shop';
import { test as base, expect, expectAccessible } from './testing/test';

const test = base.extend<{ model: MockModel; run: RunPage }>({
  // Playwright reads a fixture's needs from this pattern, and the linter refuses an empty one.
  model: async ({ browserName: _ }, use) => {
    const model = await startMockModel();
    await use(model);
    await model.stop();
  },
  countersignOptions: ({ model }, use) => use({ env: model.env }),
  run: ({ page }, use) => use(new RunPage(page)),
});

function planToWrite(content: string): string {
  return JSON.stringify({
    summary: 'Rewrite total.js, and see that it still loads.',
    steps: [
      {
        id: 'edit',
        description: 'Rewrite total',
        tool: 'apply_changes',
        input: { changes: [{ type: 'UPDATE', path: 'total.js', content }] },
      },
      {
        id: 'load',
        description: 'Load the module',
        tool: 'shell',
        input: { command: `node -p "'total is a ' + typeof require('./total').total"` },
        dependsOn: ['edit'],
        writes: [],
      },
    ],
  });
}

test('a goal becomes a landed commit, by a clarification, a failing check and a second plan', async ({
  page,
  model,
  shop,
  inbox,
  run,
  sessionPage,
}) => {
  await shop.addAsProject();
  model.queue('planner', [
    'OK',
    toolCall('read_file', { path: 'total.js' }),
    JSON.stringify({ clarification: 'Should <b>total</b> stay an arrow function?' }),
    planToWrite(BROKEN_TOTAL),
    planToWrite(FORMATTED_TOTAL),
  ]);
  const lastRequest = (): string => JSON.stringify(model.requests('planner').at(-1)?.messages);

  await test.step('the composer leads to the settings, where a model is added and tested', async () => {
    await inbox.open();
    await run.press('Start work');
    await page.getByRole('link', { name: 'Add one in the settings' }).click();
    await run.press('Add model');
    const { baseUrl, apiKeyEnv } = model.settings('planner', 'anthropic');
    await page.getByRole('textbox', { name: /^Name/ }).fill('mock');
    await page.getByLabel("The provider's name for it").fill('planner');
    await page.getByLabel('Address').fill(baseUrl);
    await page.getByLabel('Key variable').fill(apiKeyEnv);
    await run.press('Add model');
    await run.press('Test connection to mock');
    await expect(page.getByRole('region', { name: 'Models and agents' }).getByRole('status')).toContainText(
      'replied',
    );
    await expectAccessible(page);
  });

  await test.step('the planner asks, and is answered on the run’s page', async () => {
    await page.getByRole('link', { name: 'Work', exact: true }).click();
    await page.getByRole('link', { name: 'Runs', exact: true }).click();
    await run.start('Tidy total');
    await expect(run.status).toHaveText('Needs an answer');
    await run.transcript
      .getByRole('button', { name: /total\.js/ })
      .last()
      .click();
    await expect(run.transcript).toContainText('prices.reduce');
    await inbox.question('Should <b>total</b> stay').getByLabel('Your answer').fill('Keep the arrow');
    await run.press('Send answer');
    await expect(run.status).toHaveText('Needs approval');
    expect(lastRequest()).toContain('Keep the arrow');
  });

  await test.step('the inbox shows what the plan would do', async () => {
    await page.getByRole('link', { name: /^Inbox/ }).click();
    await expect(inbox.question('plan 1')).toContainText(`+ ${BROKEN_TOTAL}`);
    await expect(inbox.question('plan 1')).toContainText('node -p');
    await expect(inbox.question('plan 1')).toContainText('Medium risk');
    await inbox.answer('plan 1', 'Approve');
    await expect(inbox.question('plan 2')).toContainText('Why plan 1 failed');
    await inbox.question('plan 2').getByRole('link', { name: 'Its run' }).click();
  });

  await test.step('the first plan failed its check, and the second differs from it', async () => {
    expect(lastRequest()).toContain('adds prices');
    await run.plan.getByLabel('Compare with').selectOption('Against plan 1');
    await expect(run.plan.getByRole('listitem')).toContainText([
      /Changed.*prices\.length.*prices\.reduce/s,
      'The same',
    ]);
    await run.showPlan(1);
    await expect(run.plan.getByRole('log', { name: 'Why it failed' })).toBeVisible();
    await run.node('Rewrite total').press('ArrowRight');
    await page.keyboard.press('Enter');
    await expect(run.output('load')).toContainText('total is a function');
    await expectAccessible(page);
  });

  await test.step('the second plan passes, and lands only when a person says so', async () => {
    await run.showPlan(2);
    await inbox.answer('plan 2', 'Approve');
    await expect(run.report).toContainText('test passed');
    await expect(run.node('Load the module')).toContainText('Succeeded');
    expect(shop.log()).toEqual(['Start']);

    await page.getByRole('link', { name: 'Review and land' }).click();
    await sessionPage.showTab('Agent');
    await expect(run.transcript).toContainText('Planner');
    await sessionPage.approveAndLand();
    await expect(sessionPage.status).toHaveText('Landed');
    expect(shop.log()).toEqual(['Tidy total', 'Start']);
    expect(shop.repository.read('total.js')).toBe(FORMATTED_TOTAL);
  });
});

test('a stored plan is edited, executed, paused and cancelled', async ({
  page,
  countersign,
  shop,
  inbox,
  run,
}) => {
  const plan = { steps: [{ id: 'serve', tool: 'shell', input: { command: 'echo first' } }] };
  await countersign.graphql('mutation ($input: StartRunInput!) { startRun(input: $input) { id } }', {
    input: { projectId: await shop.addAsProject(), goal: 'Serve', mode: 'PLAN', approval: 'NONE', plan },
  });
  await page.goto('/runs');
  await page.getByRole('link', { name: 'Serve' }).click();
  await expect(run.status).toHaveText('Planned');

  await run.press('Edit plan');
  const editor = run.plan.getByRole('textbox');
  const text = await editor.inputValue();
  await editor.fill(text.replace('tool: shell', 'tool: shel'));
  await run.press('Save as a new version');
  await expect(run.plan.getByRole('alert')).toContainText('shel');
  await editor.fill(text.replace('echo first', 'echo listening; sleep 600'));
  await run.press('Save as a new version');
  await expect(run.plan).toContainText('Edited by a person');

  await run.press('Execute plan');
  await expect(run.output('serve')).toHaveText('listening');
  await page.getByRole('link', { name: /^Inbox/ }).click();
  await inbox.group('Runs under way').getByRole('link', { name: 'Serve' }).click();
  await page.getByRole('link', { name: 'Its session' }).click();
  await page.getByRole('link', { name: 'Follow the run' }).click();

  await run.press('Pause');
  await expect(run.status).toHaveText('Paused');
  await run.press('Resume');
  await expect(run.status).toHaveText('Running');
  await run.press('Cancel run');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click();
  await expect(run.report).toContainText('Cancelled.');
});

test.describe('a long transcript', () => {
  test.use({
    viewport: { width: 1280, height: 1100 },
    countersignOptions: ({ model }, use) =>
      use({ env: model.env, settings: { models: { mock: model.settings('reader') } } }),
  });

  test('is drawn only where it is read, and stays put while it grows', async ({
    page,
    countersign,
    model,
    shop,
    run,
  }) => {
    const files = Array.from({ length: 200 }, (_, index) => `notes/${String(index)}.txt`);
    shop.repository.commit('Add notes', Object.fromEntries(files.map((file) => [file, `In ${file}\n`])));
    const toolCalls = files.map((path) => ({ name: 'read_file', arguments: JSON.stringify({ path }) }));
    const release = Promise.withResolvers<string>();
    model.queue('reader', [{ toolCalls }]);
    model.always('reader', () => release.promise);
    const input = { projectId: await shop.addAsProject(), goal: 'Read', mode: 'AGENT', approval: 'NONE' };
    await page.goto(`/runs/${(await mutate(countersign, 'startRun', 'StartRunInput', input)).id}`);

    const [first, last] = [/\/0\.txt/, /\/199\.txt/].map((name) =>
      run.transcript.getByRole('button', { name }),
    );
    await expect(last).toBeInViewport({ timeout: 60_000 });
    await expect(first).toHaveCount(0);
    expect(await run.transcript.getByRole('button').count()).toBeLessThan(130);

    await run.transcript.evaluate((log) => (log.scrollTop = 0));
    await first.click();
    await expect(run.transcript).toContainText('In notes/0.txt');
    const scrollTop = await run.transcript.evaluate((log) => log.scrollTop);
    release.resolve('I have read them all.');
    await expect(run.transcript).toContainText('I have read them all.');
    expect(await run.transcript.evaluate((log) => log.scrollTop)).toBe(scrollTop);

    await page.getByRole('button', { name: 'Jump to the end' }).click();
    await expect(first).toHaveCount(0);
    await run.transcript.evaluate((log) => (log.scrollTop = 0));
    await expect(first).toHaveAttribute('aria-expanded', 'true');
  });
});
