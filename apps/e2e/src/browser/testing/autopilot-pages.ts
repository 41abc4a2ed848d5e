import type { Locator, Page } from '@playwright/test';

/** The pages of requirements, packages, chunks and debt, which are built from the same parts. */
export class AutopilotPages {
  constructor(private readonly page: Page) {}

  status(of: 'Requirement' | 'Package' | 'Chunk'): Locator {
    return this.page.getByRole('status', { name: `${of} status` });
  }

  region(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  question(about: string): Locator {
    return this.region('Questions').getByRole('article').filter({ hasText: about });
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  async press(name: string, within: Locator = this.page.getByRole('main')): Promise<void> {
    await within.getByRole('button', { name, exact: true }).click();
  }

  async follow(name: string): Promise<void> {
    await this.page.getByRole('main').getByRole('link', { name, exact: true }).first().click();
  }

  async goTo(name: string): Promise<void> {
    await this.page.getByRole('banner').getByRole('link', { name }).click();
  }

  async choose(action: string): Promise<void> {
    await this.press('More actions');
    await this.page.getByRole('menuitem', { name: action }).click();
  }

  /** Submits the open dialog, and waits until it has closed. */
  async confirm(name: string): Promise<void> {
    await this.press(name, this.dialog);
    await this.dialog.waitFor({ state: 'detached' });
  }
}
