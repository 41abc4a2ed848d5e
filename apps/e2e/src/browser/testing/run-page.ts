import type { Locator, Page } from '@playwright/test';

export class RunPage {
  constructor(private readonly page: Page) {}

  /** In the composer that is on screen. */
  async start(goal: string, approach = 'Plan until it passes'): Promise<void> {
    const composer = this.page.getByRole('form', { name: 'New run' });
    await composer.getByLabel('Goal').fill(goal);
    await composer.getByLabel('Approach').selectOption(approach);
    await composer.getByRole('button', { name: 'Start run' }).click();
  }

  get status(): Locator {
    return this.page.getByRole('status', { name: 'Run status' });
  }

  get plan(): Locator {
    return this.page.getByRole('region', { name: 'Plan', exact: true });
  }

  get transcript(): Locator {
    return this.page.getByRole('log', { name: 'Transcript' });
  }

  get report(): Locator {
    return this.page.getByRole('region', { name: 'Closing report' });
  }

  node(description: string): Locator {
    return this.plan.getByRole('group', { name: 'Graph of the steps' }).getByTitle(description);
  }

  output(stepKey: string): Locator {
    return this.plan.getByRole('log', { name: `Output of ${stepKey}` });
  }

  async showPlan(version: number): Promise<void> {
    await this.plan.getByRole('link', { name: `Plan ${version}` }).click();
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole('button', { name, exact: true }).last().click();
  }
}
