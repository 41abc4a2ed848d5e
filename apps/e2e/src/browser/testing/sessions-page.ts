import type { Locator, Page } from '@playwright/test';

export class SessionsPage {
  constructor(private readonly page: Page) {}

  async open(): Promise<void> {
    await this.page.goto('/sessions');
  }

  get titles(): Locator {
    return this.page.getByRole('listitem').getByRole('link');
  }

  async search(words: string): Promise<void> {
    await this.page.getByRole('searchbox').pressSequentially(words);
  }

  async filterByStatus(label: string): Promise<void> {
    await this.page.getByLabel('Filter by status').selectOption({ label });
  }

  async turnTo(name: 'Older' | 'Newest'): Promise<void> {
    await this.page.getByRole('link', { name }).click();
  }

  async start(prompt: string): Promise<void> {
    await this.page.getByRole('button', { name: 'Start session' }).click();
    await this.page.getByLabel('Prompt').fill(prompt);
    await this.page.getByRole('dialog').getByRole('button', { name: 'Start session' }).click();
  }
}
