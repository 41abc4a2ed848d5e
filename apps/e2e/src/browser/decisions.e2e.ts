import { addProject, awaitingApproval, LINES } from '../api/testing/sessions';
import { DiffPage } from './testing/diff-page';
import { expect, expectAccessible, test } from './testing/test';

/** It works until it is stopped when it is told to take its time, and otherwise fails. */
const AGENT = 'if grep -q "Take your time"; then sleep 600; else echo "Out of quota" >&2; exit 1; fi';

test.use({
  sharesServer: true,
  countersignOptions: { settings: { agents: { script: { command: ['sh', '-c', AGENT] } } } },
});

test('a dialog names its session, and closes when the browser goes back to another', async ({
  page,
  countersign,
  inbox,
  sessionPage,
}) => {
  const project = await addProject(countersign);
  const [first, second] = [
    await awaitingApproval(project, 'Apples'),
    await awaitingApproval(project, 'Pears'),
  ];
  await sessionPage.open(first.id);
  await expect(sessionPage.title).toHaveText('Apples');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search or do' }).fill('Pears');
  await page.getByRole('option', { name: 'Pears' }).click();
  await expect(sessionPage.title).toHaveText('Pears');
  await page.keyboard.press('a');
  await expect(page.getByRole('dialog')).toContainText(`Pears`);

  await page.goBack();
  await expect(sessionPage.title).toHaveText('Apples');
  await expect(page.locator('dialog')).toHaveCount(0);

  await test.step('on a card, Reject asks, and changes can be requested instead', async () => {
    await page.getByRole('link', { name: /^Inbox/ }).click();
    await inbox.comment('Pears', 'Not ripe');
    await inbox.answer('Pears', 'Reject');
    await expect(page.getByRole('dialog')).toContainText(/Pears.*ends for good/s);
    await page.keyboard.press('Escape');
    await expect(inbox.question('Pears').getByRole('button', { name: 'Reject' })).toBeFocused();
    await inbox.answer('Pears', 'Request changes');
    await expect(inbox.question('Pears')).toHaveCount(0);
    expect(await second.get()).toMatchObject({
      status: 'OPEN',
      reviews: [{ decision: 'CHANGES_REQUESTED', reason: 'Not ripe' }],
    });
  });

  await test.step('the focus stays in the page, on nothing that Enter would set off', async () => {
    await expect(page.getByRole('main').locator(':focus')).toHaveCount(1);
    await expect(page.locator('button:focus')).toHaveCount(0);
  });

  await test.step('the inbox and the gate say that the agent failed', async () => {
    await expect(inbox.group('Blocked').getByRole('listitem').filter({ hasText: 'Pears' })).toContainText(
      'Agent failed',
    );
    await page.getByRole('link', { name: 'Pears' }).click();
    await expect(sessionPage.blockers).toContainText('The last turn of script failed');
  });
});

test('what the diff has not shown is shown before it is approved', async ({
  page,
  countersign,
  sessionPage,
}) => {
  const session = await awaitingApproval(await addProject(countersign), 'Count');
  const earlier = (await session.get()).checkpoints.at(-1).id;
  await session.create('later.txt', 'later\n');
  await session.validate();
  await page.routeWebSocket(/socket\.io/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      if (!message.includes('invalidate')) socket.send(message);
    });
  });
  const diff = new DiffPage(page);

  await diff.open(session.id, `?to=${earlier}`);
  await expect(diff.file('b.txt')).toBeVisible();
  await sessionPage.approveAndLand();
  await expect(page.getByText('Nothing was approved.')).toBeVisible();
  await expect(diff.file('later.txt')).toBeVisible();

  await test.step('also when the socket has told the page nothing', async () => {
    await session.create('unseen.txt', 'is\u200bAdmin\n');
    await session.validate();
    await sessionPage.approveAndLand();
    await expect(diff.file('later.txt')).toHaveCount(0);
    await expect(diff.file('unseen.txt')).toContainText('is<U+200B>Admin');
    expect((await session.get()).reviews).toEqual([]);
  });

  await sessionPage.approveAndLand();
  await expect.poll(async () => (await session.get('status')).status).toBe('LANDED');
});

test('a file viewed in part of a diff is not viewed in the whole', async ({ page, countersign }) => {
  const session = await (await addProject(countersign)).start();
  const { id: from } = await session.replace('line 1\n', 'first\n');
  await session.replace('line 60\n', 'last\n');
  const diff = new DiffPage(page);
  await diff.open(session.id, `?from=${from}`);
  await diff.viewed('a.txt').check();
  await page.getByRole('button', { name: 'Show all changes' }).click();
  await expect(diff.row('a.txt', 'first')).toBeVisible();
  await expect(diff.viewed('a.txt')).not.toBeChecked();
});

test('approving asks while the agent works on a review, or while an edit of the plan is open', async ({
  page,
  countersign,
  inbox,
  sessionPage,
}) => {
  const project = await addProject(countersign);
  const session = await awaitingApproval(project, 'Rework');
  await sessionPage.open(session.id);
  await sessionPage.button('Request changes').click();
  await sessionPage.confirm('Request changes', 'Take your time');
  await expect(sessionPage.button('Agent at work')).toBeVisible();
  await sessionPage.approveAndLand();
  await expect(page.getByRole('dialog')).toContainText('An agent is still at work');
  const { followUp, reviews } = await session.get('followUp { turn { id } } reviews { decision }');
  expect(reviews).toEqual([{ decision: 'CHANGES_REQUESTED' }]);
  await countersign.graphql('mutation ($id: ID!) { cancelTurn(id: $id) { id } }', followUp.turn);

  const plan = { steps: [{ id: 'say', tool: 'shell', input: { command: 'echo old' } }] };
  const { startRun } = await countersign.graphql(
    'mutation ($input: StartRunInput!) { startRun(input: $input) { id } }',
    {
      input: { projectId: project.id, goal: 'Say', approval: 'PLAN', plan },
    },
  );
  await page.goto(`/runs/${startRun.id}`);
  await page.getByRole('button', { name: 'Edit plan' }).click();
  await page.getByLabel('The plan, as YAML').fill('steps: [] # half done');
  await page.reload();
  await expect(page.getByLabel('The plan, as YAML')).toHaveValue('steps: [] # half done');
  await inbox.answer('plan 1', 'Approve');
  await expect(page.getByRole('dialog')).toContainText('Your edit of the plan is not saved');
});

test('a conflict is foreseen, shown in the diff and resolved there', async ({
  page,
  countersign,
  sessionPage,
}) => {
  const project = await addProject(countersign, { 'c.txt': 'c\r\n' });
  const session = await project.start('Rename lines');
  const edited = (word: string) =>
    LINES.replace('line 2\n', `${word} two\n`).replace('line 50\n', `${word} fifty\n`);
  session.write('a.txt', edited('our'));
  session.write('c.txt', 'our\r\n');
  await session.ready();
  project.repository.commit('Move on', { 'a.txt': edited('their'), 'c.txt': 'their\r\n' });
  await expect.poll(async () => (await session.get('expectedConflicts')).expectedConflicts).toHaveLength(2);

  await sessionPage.open(session.id);
  await expect(sessionPage.blockers).toContainText('It will conflict with main in a.txt, c.txt.');
  await sessionPage.button('Merge target').click();
  await expect(page.getByText('The session conflicts with main in 2 files')).toBeVisible();
  const conflict = (path: string) => page.getByRole('group', { name: `Conflict in ${path}` });
  await expect(conflict('a.txt')).toContainText(/our two.*their two/s);
  await expectAccessible(page);

  await conflict('a.txt').getByRole('button', { name: 'Take this from main' }).first().click();
  await expect(conflict('a.txt')).toContainText('1 conflict left');
  await conflict('a.txt').getByRole('button', { name: 'Keep both' }).click();
  await expect(conflict('a.txt')).toHaveCount(0);
  expect(session.read('a.txt')).toBe(edited('their').replace('their fifty', 'our fifty\ntheir fifty'));

  await conflict('c.txt').getByRole('button', { name: 'Edit the result' }).click();
  await conflict('c.txt').getByRole('textbox').fill('our\n=======\ntheir\n');
  await sessionPage.button('Save as resolved').click();
  await expect(conflict('c.txt').getByRole('alert')).toContainText('marker is still');
  await conflict('c.txt').getByRole('textbox').fill('both\n');
  await sessionPage.button('Save as resolved').click();
  await expect(sessionPage.button('Approve and land')).toBeEnabled();
  expect(session.read('c.txt')).toBe('both\r\n');
});
