import { addProject } from '../api/testing/sessions';
import { expect, test } from './testing/test';

test('a change is found, reviewed and landed by keyboard alone', async ({
  page,
  countersign,
  sessionPage,
}) => {
  const project = await addProject(countersign);
  const session = await project.start('Greet <b>everyone</b>');
  session.write('bye.txt', 'bye\n');
  session.write('hello.txt', 'hello\n');
  await session.validate();
  const { keyboard } = page;
  const dialog = page.getByRole('dialog');
  const openPalette = async (words: string): Promise<void> => {
    await keyboard.press('Control+k');
    await expect(dialog.getByRole('combobox')).toBeFocused();
    await keyboard.type(words);
  };

  await test.step('letters go to pages, except while they are typed into a field', async () => {
    await page.goto('/');
    await page.getByLabel('Comment').pressSequentially('gs?');
    await expect(page.getByLabel('Comment')).toHaveValue('gs?');
    await page.getByLabel('Comment').blur();
    await keyboard.type('gr');
    await expect(page).toHaveURL(/\/runs$/);
  });

  await test.step('the palette finds the session', async () => {
    await openPalette('greet');
    await expect(dialog.getByRole('option')).toHaveText(['Greet <b>everyone</b>']);
    await keyboard.press('Enter');
    await expect(sessionPage.button('Approve and land')).toBeEnabled();
    await keyboard.press('d');
    await expect(page.getByText('0 of 2 files viewed')).toBeVisible();
  });

  await test.step('the keys are listed, and can be turned off without harm to the palette', async () => {
    await keyboard.press('?');
    await expect(dialog.getByRole('region', { name: 'Diff' })).toContainText(/Next file\s*j/);
    await dialog.getByLabel('Use these keys').uncheck();
    await keyboard.press('Escape');
    await keyboard.press('v');
    await openPalette('shortcuts');
    await keyboard.press('Enter');
    await dialog.getByLabel('Use these keys').check();
    await keyboard.press('Escape');
    await expect(page.getByText('0 of 2 files viewed')).toBeVisible();
  });

  await test.step('viewed, next file and comment', async () => {
    await keyboard.type('vj');
    await expect(page.getByText('1 of 2 files viewed')).toBeVisible();
    const file = page.getByRole('group', { name: 'hello.txt', exact: true });
    await expect(file.getByRole('row')).toContainText('hello');
    await page.mouse.move(0, 0);
    await keyboard.press('c');
    await expect(file.getByRole('textbox')).toBeFocused();
    await keyboard.type('Warm enough');
    await keyboard.press('Control+Enter');
    await expect(sessionPage.button('Request changes (1 comment)')).toBeVisible();
    await expect(file.getByRole('textbox')).toHaveCount(0);
  });

  await test.step('the key for approval asks first', async () => {
    await keyboard.press('a');
    await expect(dialog.getByRole('textbox')).toBeFocused();
    expect((await session.get()).reviews).toEqual([]);
    await keyboard.type('Reads well');
    await keyboard.press('Control+Enter');
    await expect(sessionPage.status).toHaveText('Landed');
    expect((await session.get()).reviews).toMatchObject([{ decision: 'APPROVED', reason: 'Reads well' }]);
    expect(project.repository.read('hello.txt')).toBe('hello\n');
  });
});
