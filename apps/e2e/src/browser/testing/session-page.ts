import type { Locator, Page } from '@playwright/test';

export class SessionPage {
  constructor(private readonly page: Page) {}

  async open(sessionId: string): Promise<void> {
    await this.page.goto(`/sessions/${sessionId}`);
  }

  get title(): Locator {
    return this.page.getByRole('heading', { level: 1 });
  }

  get status(): Locator {
    return this.page.getByRole('status', { name: 'Session status' });
  }

  get blockers(): Locator {
    return this.page.getByRole('list', { name: 'Blockers' });
  }

  get reviews(): Locator {
    return this.page.getByRole('list', { name: 'Reviews' });
  }

  stage(name: string): Locator {
    return this.page
      .getByRole('list', { name: 'Stages' })
      .getByRole('listitem')
      .filter({ has: this.page.getByText(name, { exact: true }) });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** On the timeline, newest first. */
  get checkpoints(): Locator {
    return this.page.getByRole('group', { name: 'Checkpoint' });
  }

  async showTab(name: string): Promise<void> {
    await this.page.getByRole('navigation', { name: 'Session' }).getByRole('link', { name }).click();
  }

  async approveAndLand(): Promise<void> {
    await this.button('Approve and land').click();
  }

  async chooseFromMenu(name: string): Promise<void> {
    await this.button('More actions').click();
    await this.page.getByRole('menuitem', { name }).click();
  }

  /** Fills in the open dialog's text and confirms it. */
  async confirm(name: string, text: string): Promise<void> {
    const dialog = this.page.getByRole('dialog');
    await dialog.getByRole('textbox').fill(text);
    await dialog.getByRole('button', { name }).click();
  }

  async add(what: 'note' | 'plan step', text: string): Promise<void> {
    const field = this.page.getByLabel(`Add a ${what}`);
    await field.fill(text);
    await field.press('Enter');
  }

  async editCommitMessage(message: string): Promise<void> {
    await this.button('Edit the commit message').click();
    await this.page.getByRole('textbox', { name: 'Commit message' }).fill(message);
    await this.button('Save').click();
  }
}
