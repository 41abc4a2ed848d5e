import type { Locator, Page } from '@playwright/test';

export class ProjectsPage {
  constructor(private readonly page: Page) {}

  async open(): Promise<void> {
    await this.page.goto('/projects');
  }

  get projects(): Locator {
    return this.page.getByRole('article');
  }

  async add(folder: string): Promise<void> {
    await this.page.getByRole('button', { name: 'Add project' }).click();
    await this.page.getByLabel('Folder').fill(folder);
    await this.page.getByRole('dialog').getByRole('button', { name: 'Add project' }).click();
  }
}
