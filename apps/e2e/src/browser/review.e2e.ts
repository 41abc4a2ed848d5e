import { renameSync } from 'node:fs';
import path from 'node:path';
import { addProject, FILES, LINES, mutate } from '../api/testing/sessions';
import { createFolder, createRepository } from '../harness';
import { DiffPage } from './testing/diff-page';
import { expect, expectAccessible, test } from './testing/test';

test.use({ sharesServer: true });

test('a session opens on its evidence, which sixty flags do not bury', async ({
  page,
  countersign,
  sessionPage,
}) => {
  const rules = `${FILES['countersign.yml']}protected: ['deploy/**']\n`;
  const session = await (await addProject(countersign, { 'countersign.yml': rules })).start('Scale up');
  for (let index = 0; index < 60; index++) session.write(`deploy/${String(index)}.yml`, 'replicas: 2\n');
  session.write('z.txt', LINES.repeat(3));
  await session.validate();

  await sessionPage.open(session.id);
  const evidence = page.getByRole('region', { name: 'Evidence' });
  await expect(evidence).toContainText(/Asked\s*Scale up.*z\.txt.*56 more files.*test: passed.*60/s);
  await expect(sessionPage.blockers.getByRole('listitem')).toHaveCount(2);
  await expect(evidence.getByRole('heading', { name: 'Asked' })).toBeInViewport();
  await evidence.locator('summary').click();
  await expectAccessible(page);
  await evidence.getByText('deploy/59.yml').getByRole('link').click();
  const diff = new DiffPage(page);
  await expect(diff.file('deploy/59.yml')).toBeInViewport();

  await test.step('a link leads to a line, and from there into the editor', async () => {
    await diff.open(session.id, '?file=z.txt&line=170');
    await expect(diff.file('z.txt').getByRole('button', { name: 'Comment on line 170' })).toBeInViewport();
    await expect(diff.file('z.txt').getByRole('link', { name: 'Open in your editor' })).toHaveAttribute(
      'href',
      `vscode://file${session.workspace}/z.txt:170`,
    );
  });
});

test('Markdown is drawn, with coloured code, and stays inert', async ({ page, countersign, sessionPage }) => {
  const session = await (await addProject(countersign)).start();
  const message = [
    '## Done\n\n- [x] **Rounded** `total`\n- See [the docs](https://example.com/docs)',
    '| Case | Cents |\n|---|--:|\n| Tea | 250 |',
    '```js\nreturn a < b && "<i>";\n```',
    '![pixel](https://example.com/pixel.png) [run](javascript:alert(1)) [out](/auth/sign-out) <b onclick="x">b</b>',
    '<!-- Hidden orders -->\n\n<img src=x onerror=alert(1)>',
  ].join('\n\n');
  await session.call('addNote', 'AddNoteInput', { message });
  await session.call('addNote', 'AddNoteInput', { message: `${'>'.repeat(9000)} deep` });

  await sessionPage.open(session.id);
  const notes = page.getByRole('region', { name: 'Notes' });
  const note = notes.locator('cs-markdown').first();
  await expect(note.locator('li strong')).toHaveText('Rounded');
  await expect(note.getByRole('cell')).toHaveText(['Tea', '250']);
  await expect(note.locator('pre').getByText('return', { exact: true })).toHaveAttribute('style', /keyword/);
  await expect(note.locator('pre')).toHaveText('return a < b && "<i>";');
  await expect(note.getByRole('link')).toHaveText(['the docs', 'Image: pixel']);
  await expect(note.locator('img, b, i, [onclick]')).toHaveCount(0);
  await expect(note).toContainText('<!-- Hidden orders -->');
  await expect(notes).toContainText('deep');
});

test('the palette finds projects, and tells two of one name apart', async ({ page, countersign }) => {
  const code = [createFolder('work'), createFolder('home')];
  const ids = [];
  for (const folder of code) {
    renameSync(createRepository(FILES).path, path.join(folder, 'twin'));
    ids.push(
      (await mutate(countersign, 'addProject', 'AddProjectInput', { path: path.join(folder, 'twin') })).id,
    );
  }
  await page.goto('/');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('combobox', { name: 'Search or do' }).fill('twin');
  await expect(page.getByRole('option')).toHaveText(code.map((folder) => `twin (${path.basename(folder)})`));
  await page.getByRole('option').last().click();
  await expect(page).toHaveURL(`/sessions?project=${ids[1]}`);
});
