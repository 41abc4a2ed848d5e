import path from 'node:path';
import { addProject } from '../api/testing/sessions';
import { expect, expectAccessible, test } from './testing/test';

test.use({ countersignOptions: { settings: { sandbox: 'off', retention: { endedDays: 0 } } } });

test('an operator watches work live, pauses it, reads its figures and cleans up', async ({
  page,
  countersign,
}) => {
  // The check fails the first time and then passes, on the same tree.
  const mark = path.join(countersign.userHome, 'seen');
  const project = await addProject(countersign, {
    'countersign.yml': `checks:\n  test: 'test -e ${mark} || { touch ${mark}; false; }'\n`,
  });
  const session = await project.start('Greet <b>everyone</b>');
  await session.create('hello.txt', 'hello\n');
  const region = (name: string) => page.getByRole('region', { name });
  const validations = region('Queues')
    .getByRole('row', { name: /^Validation/ })
    .getByRole('cell');

  await page.goto('/monitor');
  await expect(region('Health').getByRole('listitem').first()).toContainText(/PostgreSQL.*Working/s);
  await page.getByRole('button', { name: 'Pause everything' }).click();
  await expect(page.getByText('Everything is paused.')).toBeVisible();
  await session.queue();
  await expect(validations).toHaveText(['0 of 4', '1', 'just now']);

  const job = region('Jobs').getByRole('listitem').filter({ hasText: 'Validation' });
  await job.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Stop it' }).click();
  await job.getByRole('button', { name: 'Retry' }).click();
  await page.getByRole('button', { name: 'Resume everything' }).click();
  await session.settled();
  await session.ready({ waive: ['FLAGGED'], reason: 'It is known to flake' });
  await session.land();

  await expect(region('Flakiest checks')).toContainText('Both results on 1 tree');
  for (const [chart, value] of [
    ['Sessions landed', '1'],
    ['First-pass rate', '0%'],
    ['Retries', '1'],
  ]) {
    await expect(region(chart).locator('canvas')).toBeVisible();
    await region(chart).getByText('Figures and their sessions').click();
    await expect(region(chart).getByRole('cell').first()).toHaveText(value);
    await expect(region(chart).getByRole('link', { name: 'Greet <b>everyone</b>' })).toHaveAttribute(
      'href',
      `/sessions/${session.id}`,
    );
  }

  session.write('.env', 'ignored\n');
  await page.getByRole('button', { name: 'Verify the journal' }).click();
  await expect(page.getByText('The journal is intact')).toBeVisible();
  await page.getByRole('button', { name: 'Preview clean-up' }).click();
  await expect(region('Disk use')).toContainText('Ignored files go with it: .env');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Clean up/ }).click();
  await expect(region('Disk use')).toContainText('0 workspaces');
});
