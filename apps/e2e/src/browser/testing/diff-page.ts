import type { Locator, Page } from '@playwright/test';

export class DiffPage {
  constructor(private readonly page: Page) {}

  async open(sessionId: string, query = ''): Promise<void> {
    await this.page.goto(`/sessions/${sessionId}/diff${query}`);
  }

  get tree(): Locator {
    return this.page.getByRole('navigation', { name: 'Changed files' });
  }

  file(path: string): Locator {
    return this.page.getByRole('group', { name: path, exact: true });
  }

  row(path: string, text: string): Locator {
    return this.file(path).getByRole('row').filter({ hasText: text });
  }

  viewed(path: string): Locator {
    return this.file(path).getByLabel('Viewed');
  }

  async filter(words: string): Promise<void> {
    await this.page.getByLabel('Filter files').fill(words);
  }

  async scrollToEnd(): Promise<void> {
    await this.page.locator('html').evaluate((root) => (root.scrollTop = root.scrollHeight));
  }
}
