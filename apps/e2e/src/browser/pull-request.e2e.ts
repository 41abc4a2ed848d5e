import { findGitea, Gitea } from '../forges/testing/gitea';
import { countersignOptions, WITH_INTAKE } from '../forges/testing/hosted';
import { ForgeProject, verify, waiting } from '../forges/testing/landings';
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

test('a labelled issue becomes a squash merge on a protected branch, past a red check and a review', async ({
  page,
  inbox,
  sessionPage,
  countersign,
  gitea,
}, info) => {
  test.slow();
  const hosted = await gitea.host({
    protection: { checks: ['ci'], approvals: 1 },
    styles: ['squash'],
    files: WITH_INTAKE,
  });
  const project = await ForgeProject.add(countersign, hosted);
  const start = hosted.tip('main');
  await inbox.open();
  const issue = await hosted.openIssue('reviewer', 'Add b', 'It is missing.');
  await hosted.label(issue, 'reviewer');

  await inbox.answer('Add b', 'Approve and land');
  await expect(inbox.group('In pull requests')).toContainText('waits for the check ci');
  const [session] = await project.sessions();
  const { number, headCommit: red } = (await waiting(session)).pullRequest;
  await sessionPage.open(session.id);
  const panel = page.getByRole('region', { name: 'Pull request' });
  const condition = (text: string) => panel.getByRole('listitem').filter({ hasText: text });
  await expect(panel.getByRole('link', { name: `Pull request #${number}` })).toHaveAttribute(
    'href',
    `${gitea.url}/${hosted.path}/pulls/${number}`,
  );
  await expect(condition('1 approving review')).toContainText('required');
  await expectAccessible(page);
  await page.screenshot({ path: info.outputPath('waiting.png') });

  await hosted.report(red, 'ci', 'failure', 'lint: b.txt is too short');
  await expect(condition('ci').getByRole('img', { name: 'Failed' })).toBeVisible();
  await hosted.commentOnLine(number, 'reviewer', 'b.txt', 1, 'Say more here');
  await expect.poll(() => session.read('b.txt')).toBe('first\nmended\nmended\n');
  await inbox.open();
  await expect(inbox.question('Add b')).toContainText('+3');
  await inbox.answer('Add b', 'Approve and land');

  await hosted.report((await waiting(session, red)).pullRequest.headCommit, 'ci', 'success');
  await sessionPage.open(session.id);
  await expect(condition('ci').getByRole('img', { name: 'Passed' })).toBeVisible();
  await hosted.approve(number, 'reviewer');
  await expect(sessionPage.status).toHaveText('Landed');
  await expect(panel).toContainText('Merged');

  const fresh = hosted.clone();
  expect([fresh.git('rev-parse', 'HEAD^@'), fresh.read('b.txt')]).toEqual([start, 'first\nmended\nmended\n']);
  expect(await verify(countersign, fresh, `${start}..HEAD`)).toEqual(['VERIFIED']);
  expect((await hosted.lineComments(number)).map(({ who }) => who)).toEqual(['reviewer', 'bot']);
  await expect
    .poll(() => hosted.issue(issue))
    .toEqual({ isOpen: false, comments: [{ who: 'bot', body: expect.stringContaining('Landed as') }] });
});
