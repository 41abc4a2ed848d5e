import { addProject } from '../api/testing/sessions';
import { invite, PASSWORD } from '../team/testing/people';
import { expect, expectAccessible, test } from './testing/test';

test.use({ expectedErrors: /40[14]/ });

test('a first admin is invited, makes a token, signs out and signs in', async ({ page, countersign }) => {
  await page.goto('/settings/people');
  await expect(page.getByText('It is just you')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeHidden();
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel(/^Name/).fill('lead');
  await page.getByLabel(/^Role/).selectOption('Admin');
  await page.getByRole('button', { name: 'Make the link' }).click();
  const link = await page.getByText('/invitation#').innerText();
  await expect(page.getByLabel('Role of lead')).toHaveValue('ADMIN');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible();
  await page.goto(link);
  await page.getByLabel('New password').fill(PASSWORD);
  await page.getByLabel('Repeat it').fill('something else');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('differ');
  await expectAccessible(page);
  await page.getByLabel('Repeat it').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible();

  await page.goto('/settings/tokens');
  await page.getByLabel('Name').fill('lead');
  await page.getByLabel('Password').fill('a wrong one');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('is wrong');
  await expectAccessible(page);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');

  await page.getByRole('button', { name: 'New token' }).click();
  await page.getByLabel(/^Name/).fill('laptop');
  await page.getByRole('button', { name: 'Make the token' }).click();
  const [token] = /cs_user_\w+/.exec(await page.getByText('COUNTERSIGN_TOKEN=').innerText());
  const whoami = () => countersign.cli(['whoami'], { env: { COUNTERSIGN_TOKEN: token } });
  expect((await whoami()).stdout).toContain('lead, an admin');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Revoke: laptop' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No tokens')).toBeVisible();
  expect((await whoami()).stderr).toContain('refused the token');
});

test('a viewer is told what they cannot do, and is signed out when disabled', async ({
  page,
  countersign,
}) => {
  const session = await (await addProject(countersign)).start('Add a note');
  await session.create('b.txt', 'b\n');
  await session.validate();
  await page.goto(await invite(countersign, 'guest', 'VIEWER'));
  await page.getByLabel('New password').fill(PASSWORD);
  await page.getByLabel('Repeat it').fill(PASSWORD);
  await page.keyboard.press('Enter');

  await expect(page.getByText('Only an approver can answer.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Approve and land' })).toHaveCount(0);
  await page.goto(`/sessions/${session.id}`);
  await expect(page.getByText('Only an approver can act on it.')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('dialog').getByRole('option').first()).toHaveText('Overview tab');
  await page.keyboard.press('Escape');

  await countersign.graphql('mutation { setPersonRole(input: { name: "guest", role: APPROVER }) { id } }');
  await expect(page.getByText('You are a viewer')).toBeHidden();
  await countersign.graphql('mutation { disablePerson(input: { name: "guest" }) { id } }');
  await expect(page.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible();
});
