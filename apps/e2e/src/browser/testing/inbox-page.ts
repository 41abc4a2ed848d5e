import type { Locator, Page } from '@playwright/test';

export class InboxPage {
  constructor(private readonly page: Page) {}

  async open(): Promise<void> {
    await this.page.goto('/');
  }

  get questions(): Locator {
    return this.group('Questions').getByRole('article');
  }

  question(about: string): Locator {
    return this.questions.filter({ hasText: about });
  }

  group(heading: string): Locator {
    return this.page.getByRole('region', { name: heading });
  }

  async comment(about: string, text: string): Promise<void> {
    await this.question(about).getByLabel('Comment').fill(text);
  }

  async answer(about: string, option: string): Promise<void> {
    await this.question(about).getByRole('button', { name: option }).click();
  }
}
