import type { Locator, Page } from '@playwright/test';

export class ValidationsPage {
  constructor(private readonly page: Page) {}

  async open(sessionId: string): Promise<void> {
    await this.page.goto(`/sessions/${sessionId}/validations`);
  }

  present(text: string): Locator {
    return this.section('On the present tree').filter({ hasText: text });
  }

  section(heading: string): Locator {
    return this.page.getByRole('region', { name: heading }).getByRole('listitem');
  }

  /** Returns the command's row. */
  async run(command: string): Promise<Locator> {
    await this.page.getByRole('textbox', { name: 'Command' }).fill(command);
    await this.page.getByRole('button', { name: 'Run command' }).click();
    return this.present(command);
  }
}
